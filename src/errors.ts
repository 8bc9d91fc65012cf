import { NumenError } from './numen-error.js';

export { type ErrorCode, NumenError } from './numen-error.js';

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function invalidOption(message: string): NumenError {
  return new NumenError('INVALID_OPTION', message);
}

export function indexClosed(): NumenError {
  return new NumenError('INDEX_CLOSED', 'The index is closed');
}

export function corrupt(file: string, problem: string, cause?: unknown): NumenError {
  return new NumenError('INDEX_CORRUPT', `${file} is damaged: ${problem}`, cause ? { cause } : undefined);
}

/** Wraps the failure of a system call. An error that already has a code passes through. */
export function ioError(action: string, cause: unknown): NumenError {
  if (cause instanceof NumenError) return cause;
  return new NumenError('IO_ERROR', `Could not ${action}: ${messageOf(cause)}`, { cause });
}

export function systemCode(error: unknown): string | undefined {
  const failure = error instanceof NumenError ? error.cause : error;
  return (failure as NodeJS.ErrnoException | undefined)?.code;
}
