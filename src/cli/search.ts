import type { Command } from 'commander';
import { type Hit, openIndex, type SearchResult, snippet } from '../index.js';
import type { Row } from '../input/json.js';
import { visitPath } from '../schema/paths.js';
import { type EmbedderFlags, lazyEmbedderAt, withEmbedderFlags } from './embedder-flags.js';
import { formatCount, printable, printJson } from './output.js';
import { type SearchFlags, searchOptionsOf, withSearchFlags } from './search-flags.js';
import { isPassage, placeOfPassage } from './section.js';

const FIELDS_SHOWN = 3;

interface Flags extends SearchFlags, EmbedderFlags {
  index: string;
  json?: boolean;
}

function snippetOf(hit: Hit<unknown>, field: string): string {
  const styled = process.stdout.isTTY && process.stdout.hasColors();
  return snippet(hit, field, {
    before: styled ? '\x1b[1;33m' : '[',
    after: styled ? '\x1b[0m' : ']',
    escape: printable,
  });
}

/** The first field, which is usually a title, and then those that matched. */
function matchedLines(hit: Hit<unknown>, fields: readonly string[]): [string, string][] {
  if (isPassage(hit.document as Row)) return ['heading', 'text'].map((field) => [field, snippetOf(hit, field)]);
  const matched = Object.keys(hit.highlights ?? {});
  const shown = new Set([...fields.slice(0, 1), ...(matched.length > 0 ? matched : fields)]);
  const lines = [...shown].map((field): [string, string] => [field, snippetOf(hit, field)]);
  return lines.filter(([, text]) => text !== '').slice(0, FIELDS_SHOWN);
}

/** A value that is no text, such as a date or a point, is shown as its JSON. */
function selectedLine(hit: Hit<unknown>, path: string): [string, string] {
  const values: unknown[] = [];
  visitPath(hit.document, path, (value) => values.push(value));
  if (hit.highlights?.[path]) return [path, snippetOf(hit, path)];
  return [
    path,
    printable(values.map((value) => (typeof value === 'string' ? value : JSON.stringify(value))).join(', ')),
  ];
}

function printHit(hit: Hit<unknown>, rank: number, lines: readonly [string, string][]): void {
  const similarity = hit.similarity === undefined ? '' : `  cosine ${hit.similarity.toFixed(3)}`;
  const distance = hit.distance === undefined ? '' : `  ${formatCount(hit.distance)} m`;
  const document = hit.document as Row | undefined;
  const place = isPassage(document) ? `  ${printable(placeOfPassage(document))}` : '';
  console.log(`${rank}. ${printable(String(hit.id))}  (${hit.score.toFixed(3)})${distance}${similarity}${place}`);
  for (const [field, text] of lines) console.log(`   ${printable(field)}: ${text}`);
  for (const { word, matched, matches, score } of hit.explanation ?? []) {
    const found =
      matches.length > 0 ? matches.map((match) => `${match.word} (${match.rule}, in ${match.field})`) : matched;
    console.log(printable(`   ${score.toFixed(3)} from ${word}: ${found.join(', ') || 'no match'}`));
  }
  if (hit.group)
    console.log(
      printable(`   ${formatCount(hit.group.total)} in its group: ${hit.group.hits.map(({ id }) => id).join(', ')}`),
    );
}

function printSummaries({ hits, total = 0, facets = {}, stats = {}, cursor }: SearchResult<unknown>): void {
  for (const [field, counts] of Object.entries(facets)) {
    console.log(
      printable(`${field}: ${counts.map(({ value, count }) => `${value} (${formatCount(count)})`).join(', ')}`),
    );
  }
  for (const [field, { min, max }] of Object.entries(stats))
    console.log(printable(`${field}: ${min === null ? 'no values' : `from ${min} to ${max}`}`));
  console.log(total === 0 ? 'No hits.' : `${hits.length} of ${formatCount(total)} hits.`);
  if (cursor) console.log(`For the next page, add --after ${cursor}`);
}

async function run(words: string[], given: Flags): Promise<void> {
  const { index: path, json, embedder: model, pooling, queryPrefix, documentPrefix, maxTokens, ...flags } = given;
  const embedder = (flags.mode ?? 'lexical') === 'lexical' ? undefined : await lazyEmbedderAt(path, given);
  await using index = await openIndex(path, { readOnly: true, embedder });
  const query = words.join(' ');
  const info = index.info();
  const options = searchOptionsOf(flags, info);
  if (json) return printJson(await index.search(query, options));
  const listed = (info.options.fields ?? {}) as Record<string, number | { weight: number }>;
  const weightOf = (path: string): number =>
    typeof listed[path] === 'object' ? listed[path].weight : (listed[path] ?? 1);
  const byWeight = info.fields.toSorted((a, b) => weightOf(b) - weightOf(a));
  const highlight = info.options.profile === 'text' && info.options.store === true;
  const result = await index.search(query, { ...options, count: true, highlight });
  for (const { word, searched } of result.corrections ?? [])
    console.log(printable(`Searched for ${searched} in place of ${word}.`));
  for (const [at, hit] of result.hits.entries()) {
    const lines = options.select?.map((field) => selectedLine(hit, field)) ?? matchedLines(hit, byWeight);
    printHit(hit, (flags.offset ?? 0) + at + 1, lines);
  }
  printSummaries(result);
}

export function defineSearch(program: Command): Command {
  const command = program
    .command('search')
    .description('search an index')
    .argument('<query...>', 'the query; "" lists every document')
    .requiredOption('--index <folder>', 'the index');
  withSearchFlags(command);
  return withEmbedderFlags(command, 'the model, if numen index did not make this index').action(run);
}
