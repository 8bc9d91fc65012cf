import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readRecords } from '../../src/input/records.js';
import { collect, seeded } from '../support/index.js';

const filled = (rows) => rows.map((cells) => cells.map((cell) => cell.trim())).filter((cells) => cells.some(Boolean));

function byReferee(text, { delimiter, quotes }) {
  const options = { delimiter, quote: quotes && '"', relax_column_count: true, relax_quotes: true, ltrim: true };
  try {
    return filled(parse(text, { ...options, record_delimiter: '\n' }));
  } catch (error) {
    return error.code;
  }
}

it('splits a table as csv-parse does, however its text is cut into chunks', async () => {
  const chunk = fc.string({ unit: fc.constantFrom('a', 'é', ' ', ',', ';', '\t', '"', '"', '""', '\n'), maxLength: 8 });
  const dialect = fc.record({
    delimiter: fc.constantFrom(',', ',', '\t', ';,'),
    quotes: fc.constantFrom(true, true, false),
  });
  const property = fc.asyncProperty(fc.array(chunk, { maxLength: 5 }), dialect, async (chunks, chosen) => {
    const text = chunks.join('');
    // The referee keeps the quotes of a wrapped cell that has spaces after it.
    fc.pre(!/"[ \t]+([,;\t\n]|$)/.test(text));
    const records = await collect(readRecords(chunks, 'a.csv', chosen)).catch(() => undefined);
    expect(records ? filled(records.map(({ cells }) => cells)) : 'CSV_QUOTE_NOT_CLOSED').toEqual(
      byReferee(text, chosen),
    );
    for (const { raw, line, lastLine } of records ?? [])
      expect(
        `${text
          .split('\n')
          .slice(line - 1, lastLine)
          .join('\n')}\n`,
      ).toBe(raw);
  });
  await fc.assert(property, seeded(3000));
});
