import { type ErrorCode, messageOf, NumenError } from '../../errors.js';

/** The addon throws plain errors that carry a code. */
export function rethrow(error: unknown): never {
  throw new NumenError((error as { code?: ErrorCode }).code ?? 'BACKEND_ERROR', messageOf(error), { cause: error });
}

export function guarded<Result>(call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    return rethrow(error);
  }
}

export function guardedLater<Result>(call: () => Promise<Result>): Promise<Result> {
  return guarded(call).catch(rethrow);
}
