import { setTimeout as sleep } from 'node:timers/promises';

/** In milliseconds. A long wait looks less often, so that a worker which stands by costs next to nothing. */
const [SHORTEST_PAUSE, LONGEST_PAUSE] = [25, 250];

/** A wait for another process, by looking again and again. */
export class Waiting {
  private readonly started = performance.now();

  constructor(
    private readonly timeout: number,
    readonly signal: AbortSignal | undefined,
  ) {}

  get isOver(): boolean {
    return performance.now() - this.started >= this.timeout;
  }

  /** Its length is partly chance, so that rivals fall out of step. It rejects with the signal's reason. */
  async pause(): Promise<void> {
    const { signal } = this;
    const waited = performance.now() - this.started;
    const longest = Math.max(SHORTEST_PAUSE, Math.min(waited / 20, LONGEST_PAUSE, this.timeout - waited));
    await sleep(longest * (0.2 + 0.8 * Math.random()), undefined, { signal }).catch(() => signal?.throwIfAborted());
  }
}
