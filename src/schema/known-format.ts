// A later release may add a key or a value. Reading past one would give wrong results, and a write would drop it.
import { Precision } from '../engine/format.js';
import { mostDimensions } from '../engine/vectors.js';
import { NumenError } from '../errors.js';
import { FILTER_TYPES, type Settings } from './settings.js';

export function unsupportedFormat(index: string, what: string): NumenError {
  return new NumenError('FORMAT_UNSUPPORTED', `${index} has ${what}. Upgrade numen-search`);
}

function requireKnown(index: string, what: string, value: unknown, known: readonly unknown[]): void {
  if (!known.includes(value))
    throw unsupportedFormat(index, `the ${what} ${JSON.stringify(value)}, which this release does not know`);
}

export function requireKnownKeys(index: string, object: object, known: readonly string[]): void {
  for (const key of Object.keys(object)) requireKnown(index, 'key', key, known);
}

/** The ranges that the options of this release allow. */
function requireKnownRanges(index: string, { profile, fields, vectors }: Settings): void {
  const requireKnownNumber = (what: string, value: number, isKnown: boolean): void =>
    requireKnown(index, what, value, isKnown ? [value] : []);
  const requireCount = (what: string, value: number, most: number): void =>
    requireKnownNumber(what, value, Number.isInteger(value) && value >= 1 && value <= most);
  requireCount('number of n-gram lengths', profile.ngrams.length, 16);
  for (const [length, weight] of profile.ngrams) {
    requireCount('n-gram length', length, 16);
    requireCount('n-gram weight', weight, 255);
  }
  requireCount('dimension', profile.dimension, 2 ** 32);
  if (vectors) requireCount('vector dimension', vectors.dimension, mostDimensions(vectors));
  for (const [, weight] of fields ?? []) requireKnownNumber('field weight', weight, weight >= 1e-6 && weight <= 1e6);
}

export function requireKnownSettings(index: string, settings: Settings): void {
  const { profile, filterable, store, vectors } = settings;
  requireKnownKeys(index, settings, ['profile', 'idField', 'fields', 'filterable', 'synonyms', 'store', 'vectors']);
  requireKnown(index, 'form of synonyms', typeof settings.synonyms, ['undefined', 'string']);
  requireKnownKeys(index, profile, ['name', 'analyser', 'hash', 'dimension', 'ngrams']);
  requireKnown(index, 'profile', profile.name, ['text', 'paper']);
  requireKnown(index, 'hash', profile.hash, ['crc32', 'crc32c']);
  for (const [, type] of filterable) requireKnown(index, 'filterable type', type, FILTER_TYPES);
  for (const [, , rules = {}] of settings.fields ?? []) {
    requireKnownKeys(index, rules, ['tolerate', 'html']);
    requireKnownKeys(index, rules.tolerate ?? {}, ['typos', 'forms', 'inside']);
  }
  if (!Array.isArray(store)) requireKnown(index, 'store', store, [true, false]);
  requireKnownRanges(index, settings);
  if (!vectors) return;
  requireKnownKeys(index, vectors, ['dimension', 'precision', 'metric', 'embedder', 'learntFrom', 'approximate']);
  requireKnown(
    index,
    'kind of approximation',
    vectors.approximate,
    vectors.precision === 'sparse' ? [undefined] : [undefined, true],
  );
  requireKnown(index, 'precision', vectors.precision, Object.keys(Precision));
  requireKnown(index, 'metric', vectors.metric, ['cosine', 'dot']);
}
