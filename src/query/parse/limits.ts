import { NumenError } from '../../errors.js';

/** Past any of these three, a search takes only the most telling words of its query. */
export const MAX_QUERY_WORDS = 1024;
/** Each reads every document that holds its words. */
export const MAX_PHRASES = 32;
export const MAX_WHOLE_LENGTH = 65536;
/** In UTF-16 units. A longer query is refused. */
export const MAX_QUERY_LENGTH = 2 ** 22;
/** The levels of a tree, its strings and branches together, and the words of all its strings. */
export const [MAX_TREE_DEPTH, MAX_TREE_PARTS, MAX_TREE_WORDS] = [16, 1024, 2048];

export function checkCount(count: number, most = MAX_QUERY_WORDS, what = 'words'): void {
  if (count > most) throw new NumenError('LIMIT_EXCEEDED', `The query has ${count} ${what}, and the limit is ${most}`);
}
