import { TEXT_ANALYSER_2 } from '../../analysis/analyser.js';
import { invalidOption, NumenError } from '../../errors.js';
import type { Synonym } from '../../schema/synonyms.js';
import { isRecord } from '../../schema/values.js';
import { checkOptions, wrongOption } from './checks.js';

const MAX_ENTRIES = 100_000;
const MAX_ENTRY_PHRASES = 100;
/** In UTF-16 units: of one word or phrase, and of them all. */
const [MAX_PHRASE_LENGTH, MAX_TOTAL_LENGTH] = [256, 2 ** 22];
const LETTER_OR_DIGIT = /[\p{Lu}\p{Ll}\p{Lo}\p{Nd}]/u;

function checkLimit(count: number, limit: number, name: string, what: string): void {
  if (count > limit) throw new NumenError('LIMIT_EXCEEDED', `${name} has ${count} ${what}, and the limit is ${limit}`);
}

function checkPhrase(phrase: unknown, name: () => string): string {
  if (typeof phrase === 'string') {
    if (phrase.length > MAX_PHRASE_LENGTH) checkLimit(phrase.length, MAX_PHRASE_LENGTH, name(), 'characters');
    if (LETTER_OR_DIGIT.test(phrase) || TEXT_ANALYSER_2.wordsOf(phrase).length > 0) return phrase;
  }
  throw wrongOption(name(), 'text with at least one word', phrase);
}

function checkPhrases(list: unknown, least: number, name: string): string[] {
  if (!Array.isArray(list)) throw wrongOption(name, 'a list of words or phrases', list);
  if (list.length < least)
    throw invalidOption(`${name} must list ${least} or more words or phrases, and has ${list.length}`);
  checkLimit(list.length, MAX_ENTRY_PHRASES, name, 'words or phrases');
  return Array.from(list, (phrase, at) => checkPhrase(phrase, () => `${name}[${at}]`));
}

function checkEntry(entry: unknown, name: string): Synonym {
  if (Array.isArray(entry)) return checkPhrases(entry, 2, name);
  if (!isRecord(entry)) throw wrongOption(name, "a list such as ['tv', 'television'], or { from, to }", entry);
  const { from, to } = checkOptions(entry, ['from', 'to'], name);
  return { from: checkPhrase(from, () => `${name}.from`), to: checkPhrases(to, 1, `${name}.to`) };
}

/** The option as the settings hold it. */
export function checkSynonyms(option: unknown): string | undefined {
  if (!Array.isArray(option)) throw wrongOption('synonyms', "a list such as [['tv', 'television']]", option);
  checkLimit(option.length, MAX_ENTRIES, 'synonyms', 'entries');
  let length = 0;
  const entries = Array.from(option, (given, at) => {
    const entry = checkEntry(given, `synonyms[${at}]`);
    for (const phrase of 'from' in entry ? [entry.from, ...entry.to] : entry) length += phrase.length;
    checkLimit(length, MAX_TOTAL_LENGTH, 'synonyms', 'characters or more');
    return entry;
  });
  return entries.length > 0 ? JSON.stringify(entries) : undefined;
}
