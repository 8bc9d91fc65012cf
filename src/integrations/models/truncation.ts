// The runtime's own truncation cuts the end off the finished input, and with it a pair's second text and the closing
// separator. This follows `longest_first` of the Python library, with which the models were trained.
import type { Inputs, Runtime, Tokenizer } from './runtime.js';

/** No token is longer than this, so the tokenizer need not read the rest of a huge text. */
export const CHARACTERS_PER_TOKEN = 32;

/** How many tokens of each text fit. The longer gives way first, and gets the odd token if both must. */
function shareRoom(first: number, second: number, room: number): [number, number] {
  const shorter = Math.min(first, second, Math.floor(room / 2));
  return first > second ? [room - shorter, shorter] : [shorter, room - shorter];
}

const plainIds = (tokenizer: Tokenizer, text: string): number[] =>
  tokenizer.encode(text, { add_special_tokens: false });

/** How many special tokens the tokenizer puts before the first text, and after the last. */
function marginsOf(tokenizer: Tokenizer, isPair: boolean): { opening: number; closing: number } {
  const probe = plainIds(tokenizer, 'a');
  const ids = tokenizer.encode('a', { text_pair: isPair ? 'a' : undefined });
  return { opening: ids.indexOf(probe[0]), closing: ids.length - 1 - ids.lastIndexOf(probe[probe.length - 1]) };
}

/** A model's inputs for a text or a pair, in at most `limit` tokens and with every special token. */
export function inputsWithin(
  limit: number,
  { Tensor }: Runtime,
  tokenizer: Tokenizer,
  text: string,
  pair: string | undefined,
): Inputs {
  const inputs = tokenizer(text, { text_pair: pair });
  const total = inputs.input_ids.data.length;
  if (total <= limit) return inputs;

  const [first, second] = [text, pair].map((part) => (part ? plainIds(tokenizer, part).length : 0));
  const specialTokens = total - first - second;
  const [firstKept, secondKept] = shareRoom(first, second, limit - specialTokens);
  const { opening, closing } = marginsOf(tokenizer, Boolean(pair));
  const isCut = (at: number, start: number, kept: number, length: number): boolean =>
    at >= start + kept && at < start + length;
  const stays = (_: bigint, at: number): boolean =>
    !isCut(at, opening, firstKept, first) && !isCut(at, total - closing - second, secondKept, second);
  return Object.fromEntries(
    Object.entries(inputs).map(([name, { data }]) => [name, new Tensor('int64', data.filter(stays), [1, limit])]),
  );
}
