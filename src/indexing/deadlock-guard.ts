// A write waits for the caller's stream or embedder. If that waits for a later call on the same index, neither can end.
import { invalidOption } from '../errors.js';
import { AsyncScope, type Timer } from '../platform/event-loop.js';
import type { Reranker } from '../query/results.js';
import { abortable } from '../scheduling/abort.js';
import type { SerialQueue } from '../scheduling/serial-queue.js';
import { type Documents, isThenable } from './document-feed.js';
import type { LoadRequest } from './requests.js';

/** In seconds, how long code may give nothing while calls wait behind it. One call of a large model can take minutes. */
const PATIENCE = { stream: 60, embedder: 600, teacher: 600 };

/** A stream, an embedder or a teacher, for as long as one write uses it. */
class CallerCode {
  /** For how many seconds in a row it has kept both its write and a later call waiting. */
  silence = 0;
  unanswered = 0;
  /** Marks the code, and whatever that awaits. An earlier stage of a pipe or a worker loop escapes it, and so does a browser. */
  readonly context = new AsyncScope();

  constructor(readonly kind: keyof typeof PATIENCE) {}

  ask<Answer>(code: () => Promise<Answer>): Promise<Answer> {
    const given = this.context.run(code);
    if (!isThenable(given)) {
      this.noteProgress();
      return given;
    }
    const answer = Promise.resolve(given);
    this.unanswered++;
    answer.then(this.noteAnswer, this.noteAnswer);
    return answer;
  }

  readonly noteProgress = (): void => {
    this.silence = 0;
  };

  private readonly noteAnswer = (): void => {
    this.unanswered--;
    this.noteProgress();
  };
}

function watchedStream(stream: AsyncIterable<unknown>, code: CallerCode): AsyncIterable<unknown> {
  // The stage before calls these of a Node `Transform`, and not its reader.
  const hooks = stream as unknown as Record<string, ((...given: unknown[]) => unknown) | undefined>;
  for (const name of typeof hooks.pipe === 'function' ? ['_transform', '_flush'] : []) {
    const hook = hooks[name];
    if (hook) hooks[name] = (...given) => code.context.run(() => hook.apply(stream, given));
  }
  return {
    [Symbol.asyncIterator]() {
      const iterator = stream[Symbol.asyncIterator]();
      const next = (): Promise<IteratorResult<unknown>> => iterator.next();
      return {
        next: () => code.ask(next),
        return: () => code.ask(async () => (await iterator.return?.()) ?? { done: true, value: undefined }),
      };
    },
  };
}

/** Turns such a deadlock into an error: at once where the async context shows it, and otherwise after a long silence. */
export class DeadlockGuard {
  private readonly inUse = new Set<CallerCode>();
  private timer: Timer | undefined;

  constructor(private readonly writes: SerialQueue) {}

  /** Hands a write its documents and its request, with any stream and embedder under watch. */
  around<Request extends Partial<LoadRequest>, Result>(
    documents: Documents,
    request: Request,
    write: (documents: Documents, request: Request) => Promise<Result>,
  ): Promise<Result> {
    const { embed } = request;
    const withEmbedder = (given: Documents): Promise<Result> =>
      embed
        ? this.using('embedder', (code) =>
            write(given, { ...request, embed: (batch) => code.ask(() => embed(batch, code.noteProgress)) }),
          )
        : write(given, request);
    return Symbol.asyncIterator in documents
      ? this.using('stream', (code) => withEmbedder(watchedStream(documents, code)))
      : withEmbedder(documents);
  }

  /** Hands `learn` its teacher under watch. An abort does not wait for that. */
  aroundTeacher<Result>(
    teacher: Reranker | undefined,
    signal: AbortSignal,
    learn: (teacher: Reranker | undefined) => Promise<Result>,
  ): Promise<Result> {
    if (!teacher) return learn(undefined);
    return this.using('teacher', (code) =>
      learn({ score: (...given) => code.ask(() => abortable(signal, async () => teacher.score(...given))) }),
    );
  }

  /** Call before anything that waits for earlier writes. */
  admit(): void {
    if (this.inUse.size === 0) return;
    for (const { kind, context } of this.inUse) {
      if (!context.isInside) continue;
      throw invalidOption(
        `The ${kind} that a write is waiting for cannot write to the same index, commit, copy or close it`,
      );
    }
    this.timer ??= setInterval(() => this.countSecond(), 1000);
  }

  private async using<Result>(kind: CallerCode['kind'], write: (code: CallerCode) => Promise<Result>): Promise<Result> {
    const code = new CallerCode(kind);
    this.inUse.add(code);
    try {
      return await write(code);
    } finally {
      code.context.end();
      this.inUse.delete(code);
      if (this.inUse.size === 0) this.stopCounting();
    }
  }

  private countSecond(): void {
    if (!this.writes.hasBacklog) this.stopCounting();
    else {
      for (const code of this.inUse) {
        if (code.unanswered === 0 || ++code.silence < PATIENCE[code.kind]) continue;
        this.writes.rejectBacklog(
          invalidOption(
            `This call was dropped, since the ${code.kind} of an earlier write has given nothing for ${PATIENCE[code.kind]} s. It must not wait for a later call on the same index. If it is only slow, await that write first`,
          ),
        );
      }
    }
  }

  private stopCounting(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    for (const code of this.inUse) code.silence = 0;
  }
}
