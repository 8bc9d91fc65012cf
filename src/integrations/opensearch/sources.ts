// Turns checked documents into what a cluster indexes. Words are found here, by the embedded index's analyser.

import { analyserOf } from '../../analysis/analyser.js';
import { EXTRAS, FIRST_WORD, ITEM_BREAK, LONG_TOKEN, MAX_FIELDS } from '../../analysis/constants.js';
import { Letters } from '../../analysis/name-match.js';
import { Tokeniser } from '../../analysis/tokeniser.js';
import { longToken } from '../../analysis/tokens.js';
import { LEAD_WORDS, MAX_NAME_WORDS } from '../../engine/format.js';
import { saturate, scaleOf } from '../../engine/scoring.js';
import { fromByteString } from '../../platform/bytes.js';
import type { Steps } from '../../scheduling/pacing.js';
import type { PendingDocuments } from '../../storage/pending-documents.js';
import type { Json } from './cluster.js';
import { itemFieldsFor } from './items.js';
import {
  LENGTH_TOKEN,
  type Metadata,
  nameOf,
  nameValueOf,
  STORED_WEIGHTS,
  toClusterValue,
  VALUE_UNIT,
} from './layout.js';

/** What one field of one document holds. Words are numbers in the batch's word list. */
interface FieldWords {
  readonly field: number;
  /** The words that have a position, for each item of an array. */
  readonly items: number[][];
  readonly counts: Map<number, number>;
  /** How many of each word's occurrences are extra words. */
  readonly extras: Map<number, number>;
  readonly lead: Set<number>;
}

function fieldsOf(units: Uint16Array): FieldWords[] {
  const fields: FieldWords[] = [];
  let placed = true;
  for (let at = 0, position = 0; at < units.length; at++, position++) {
    const token = units[at] < LONG_TOKEN ? units[at] : longToken(units[at], units[++at]);
    if (token < MAX_FIELDS) {
      fields.push({ field: token, items: [[]], counts: new Map(), extras: new Map(), lead: new Set() });
      position = -1;
      placed = true;
      continue;
    }
    const { items, counts, extras, lead } = fields[fields.length - 1];
    if (token === EXTRAS) placed = false;
    else if (token === ITEM_BREAK) items.push([]);
    else {
      const word = token - FIRST_WORD;
      counts.set(word, (counts.get(word) ?? 0) + 1);
      if (placed) items[items.length - 1].push(word);
      else extras.set(word, (extras.get(word) ?? 0) + 1);
      if (placed && position < LEAD_WORDS) lead.add(word);
    }
  }
  return fields;
}

function textFieldsOf(
  fields: readonly FieldWords[],
  names: readonly string[],
  words: readonly string[],
  layout: number,
): Json {
  const value: Json = {};
  const order: Json = {};
  const name: Json = {};
  const totals = new Map<number, number>();
  let totalLength = 0;
  for (const { field, items, counts, extras, lead } of fields) {
    const length = items.reduce((sum, item) => sum + item.length, 0);
    const unit = scaleOf(length) * VALUE_UNIT;
    let values = '';

    for (const [word, count] of counts) {
      const extra = extras.get(word) ?? 0;
      // An extra word repeats what stands in the text, so from layout 2 on only one of the two counts.
      const scored = layout === 1 ? count : Math.max(count - extra, extra);
      const worth = saturate(scored, STORED_WEIGHTS.saturation) + (lead.has(word) ? STORED_WEIGHTS.lead : 0);
      values += `${words[word]}|${Math.round(worth * unit)} `;

      totals.set(word, (totals.get(word) ?? 0) + count);
    }
    value[names[field]] = values;
    order[names[field]] = items.map((item) => item.map((word) => words[word]).join(' '));
    name[names[field]] = items
      .filter((item) => item.length > 0 && item.length <= MAX_NAME_WORDS)
      .map((item) => nameValueOf(new Letters(item.map((word) => words[word]))));
    totalLength += length;
  }
  let counted = `${LENGTH_TOKEN}|${totalLength + 1}`;
  for (const [word, count] of totals) counted += count > 1 ? ` ${words[word]}|${count}` : ` ${words[word]}`;
  return { words: counted, value, order, ...(layout > 1 && { name, layout }) };
}

let lastStamp = 0;

/** Microseconds since 1970, and never the same twice. Equal scores go to the earlier write, as in the embedded index. */
export function nextStamp(): number {
  lastStamp = Math.max(lastStamp + 1, Date.now() * 1000);
  return lastStamp;
}

export interface Sources {
  /** The JSON of each document. */
  readonly documents: string[];
  /** The distinct words of them all. */
  readonly words: string[];
}

/** `paths` are the searchable ones, by field number. `kept` has, for each document, fields that take the place of new ones. */
export function* sourcesOf(
  { batch, records, count }: PendingDocuments,
  { settings, layout }: Metadata,
  paths: readonly string[],
  kept: readonly Json[] = [],
): Steps<Sources> {
  const tokeniser = new Tokeniser(analyserOf(settings.profile));
  yield* tokeniser.add(batch);
  const words = Array.from({ length: tokeniser.wordCount }, (_, word) =>
    fromByteString(tokeniser.wordOfToken(FIRST_WORD + word)),
  );
  const names = paths.map(nameOf);
  const filterNames = settings.filterable.map(([path]) => nameOf(path));
  const itemFieldsOf = layout >= 3 ? itemFieldsFor(settings.filterable) : undefined;
  const documents: string[] = [];
  for (let document = 0; document < count; document++) {
    const filters = records.rawValues.map((values, field) => [
      filterNames[field],
      [values[document] ?? []].flat().map(toClusterValue),
    ]);
    const stored = (kept[document]?.stored as string | undefined) ?? records.stored(document);
    documents.push(
      JSON.stringify({
        id: JSON.stringify(records.id(document)),
        stored,
        ...(stored !== undefined && itemFieldsOf?.(stored)),
        written: nextStamp(),
        filter: Object.fromEntries(filters),
        ...textFieldsOf(fieldsOf(tokeniser.tokensOf(document)), names, words, layout),
        ...kept[document],
      }),
    );
    yield;
  }
  return { documents, words };
}
