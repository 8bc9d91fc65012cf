import { NumenError } from '../../errors.js';

export const MAX_QUERY_WORDS = 1024;
/** Each reads every document that holds its words. */
export const MAX_PHRASES = 32;
/** In UTF-16 units. */
const MAX_QUERY_LENGTH = 65536;

export function checkQueryLength(query: string): void {
  if (query.length > MAX_QUERY_LENGTH) {
    throw new NumenError(
      'LIMIT_EXCEEDED',
      `The query has ${query.length} characters, and the limit is ${MAX_QUERY_LENGTH}`,
    );
  }
}

export function checkCount(count: number, most = MAX_QUERY_WORDS, what = 'words'): void {
  if (count > most) throw new NumenError('LIMIT_EXCEEDED', `The query has ${count} ${what}, and the limit is ${most}`);
}
