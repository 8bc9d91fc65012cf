/** What went wrong, for a program to act on. */
export type ErrorCode =
  | 'INVALID_OPTION'
  | 'INVALID_DOCUMENT'
  | 'INVALID_QUERY'
  | 'LIMIT_EXCEEDED'
  | 'INDEX_NOT_FOUND'
  | 'INDEX_LOCKED'
  | 'INDEX_CORRUPT'
  | 'INDEX_CLOSED'
  | 'INDEX_READ_ONLY'
  | 'INDEX_MISMATCH'
  | 'FORMAT_UNSUPPORTED'
  | 'ENGINE_UNAVAILABLE'
  | 'DEPENDENCY_MISSING'
  | 'IO_ERROR'
  | 'BACKEND_ERROR';

/** Every failure of the library. Switch on `code`; the message is for people. */
export class NumenError extends Error {
  /** The same for every code. */
  override readonly name = 'NumenError';
  /** What went wrong, for a program to act on. */
  readonly code: ErrorCode;
  /** After a write to OpenSearch that partly failed: the ids for which the cluster did not acknowledge it. */
  declare readonly ids?: readonly (string | number)[];
  /** For an error about one document or patch of a write: its id, if it has a valid one. */
  declare readonly id?: string | number;
  /** Its position among those of the write, from 0. */
  declare readonly position?: number;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}
