// What a coding agent may ask of an index. Nothing here opens a path.
import { checkInteger, checkOptions, wrongOption } from '../api/options/checks.js';
import { type Hit, type SearchIndex, snippet } from '../index.js';
import type { Row } from '../input/json.js';
import { isPassage, readDocument } from './section.js';

const [LIMIT, MOST_HITS] = [8, 50];
const SNIPPET_LENGTH = 300;
/** In UTF-16 units: a long text comes in parts, so as not to fill a model's context. */
const LONGEST_PART = 20_000;
const READ_ONLY = { readOnlyHint: true, openWorldHint: false };

export const TOOLS = [
  {
    name: 'search',
    description:
      'Searches the indexed documents by their words, and forgives typos. Each hit has a snippet, and an id for the tool get.',
    inputSchema: {
      type: 'object' as const,
      properties: {
        query: { type: 'string', description: 'Words, a question, or a name such as os.path.join' },
        limit: { type: 'integer', minimum: 1, maximum: MOST_HITS, default: LIMIT },
      },
      required: ['query'],
    },
    annotations: READ_ONLY,
  },
  {
    name: 'get',
    description: 'Reads what search found: a whole section by its id, or all of a file by the part of the id before #.',
    inputSchema: {
      type: 'object' as const,
      properties: {
        id: { type: 'string', description: 'As search gave it' },
        offset: { type: 'integer', minimum: 0, description: 'The nextOffset of an answer that was cut short' },
      },
      required: ['id'],
    },
    annotations: READ_ONLY,
  },
];

function summaryOf(hit: Hit, fields: readonly string[]): Row {
  const { document, highlights = {} } = hit;
  const shown = (field: string): string =>
    snippet(hit, field, { length: SNIPPET_LENGTH, before: '', after: '', escape: String });
  if (!isPassage(document)) {
    const matched = Object.keys(highlights);
    return {
      id: hit.id,
      snippets: Object.fromEntries(
        [...new Set([...fields.slice(0, 1), ...matched])].map((field) => [field, shown(field)]),
      ),
    };
  }
  const { file, anchor, title, headings, line, page } = document;
  return { id: `${file}#${anchor}`, file, line, page, title, headings, snippet: shown('text') };
}

async function search(index: SearchIndex, given: unknown): Promise<object> {
  const { query, limit = LIMIT } = checkOptions(given, ['query', 'limit'], 'search');
  if (typeof query !== 'string') throw wrongOption('query', 'a string', query);
  const { options, fields, model } = index.info();
  const count = checkInteger(limit, 'limit', 1, MOST_HITS);
  const hasWords = options.profile === 'text';
  // A long section may match with several passages.
  const asked = { limit: 3 * count, highlight: hasWords && options.store === true, corrections: hasWords };
  const { hits, corrections } = await index.search(query, { ...asked, mode: model ? 'hybrid' : 'lexical' });
  // One word in a heading can outscore all the words in a text.
  const fuller = hasWords && !model ? (await index.search(query, { ...asked, match: 'most' })).hits : [];
  const summaries = [...fuller, ...hits].map((hit) => summaryOf(hit, fields));
  return {
    hits: summaries.filter(({ id }, at) => summaries.findIndex((other) => other.id === id) === at).slice(0, count),
    corrections,
  };
}

async function get(index: SearchIndex, given: unknown): Promise<object> {
  const { id, offset = 0 } = checkOptions(given, ['id', 'offset'], 'get');
  if (typeof id !== 'string' && typeof id !== 'number') throw wrongOption('id', 'a string', id);
  const [document, start] = [await readDocument(index, String(id)), checkInteger(offset, 'offset', 0)];
  const { text } = document;
  if (typeof text !== 'string') return document;
  return {
    ...document,
    text: text.slice(start, start + LONGEST_PART),
    ...(text.length > start + LONGEST_PART && { nextOffset: start + LONGEST_PART }),
  };
}

export const CALLS = new Map([
  ['search', search],
  ['get', get],
]);
