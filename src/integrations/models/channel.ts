import type { MessagePort, Worker } from 'node:worker_threads';

type Functions = Record<string, (...args: never[]) => Promise<unknown>>;
type Call = { id: number; name: string; args: never[] };
type Reply = { id: number; result?: unknown; failure?: { message: string; stack?: string } };

/** Lets two threads call each other's functions. */
export class Channel<Remote extends Functions> {
  private readonly waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  private nextId = 0;

  constructor(
    private readonly port: MessagePort | Worker,
    private readonly local: Functions,
  ) {
    port.on('message', (message: Call | Reply) => ('name' in message ? this.answer(message) : this.settle(message)));
  }

  get isIdle(): boolean {
    return this.waiting.size === 0;
  }

  call<Name extends keyof Remote>(name: Name, ...args: Parameters<Remote[Name]>): ReturnType<Remote[Name]> {
    return new Promise((resolve, reject) => {
      const id = this.nextId++;
      this.port.postMessage({ id, name, args });
      this.waiting.set(id, { resolve, reject });
    }) as ReturnType<Remote[Name]>;
  }

  /** Rejects every call that waits, for when the other thread is gone. */
  abandon(error: Error): void {
    for (const { reject } of this.waiting.values()) reject(error);
    this.waiting.clear();
  }

  private async answer({ id, name, args }: Call): Promise<void> {
    try {
      this.port.postMessage({ id, result: await this.local[name](...args) });
    } catch (error) {
      // The error itself may hold something that cannot cross threads.
      const { message = String(error), stack } = Object(error) as Partial<Error>;
      this.port.postMessage({ id, failure: { message, stack } });
    }
  }

  private settle({ id, result, failure }: Reply): void {
    const caller = this.waiting.get(id);
    this.waiting.delete(id);
    if (failure) caller?.reject(Object.assign(new Error(), failure));
    else caller?.resolve(result as never);
  }
}
