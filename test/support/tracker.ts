// Issues of two tenants, in words that no forgiving rule confuses, and what a query matches, in plain JavaScript.
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { client, emptyIndex } from './backend.js';

export const WORDS = ['crash', 'hang', 'timeout', 'kernel', 'buffer', 'unicode', 'proxy'];
export const FUNCTION_WORDS = ['the', 'of'];
const LABELS = ['bug', 'docs', 'good first issue'];
const TEXT_FIELDS = ['title', 'body'];

export const OPTIONS = {
  fields: { title: 2, body: 1 },
  filterable: { tenant: 'keyword', label: 'keyword', project: 'keyword', votes: 'number', place: 'point' },
};

const words = (choices, minLength, maxLength) =>
  fc.array(fc.constantFrom(...choices), { minLength, maxLength, size: 'max' }).map((list) => list.join(' '));

const issue = fc.record({
  id: fc.nat(70),
  tenant: fc.constantFrom('a', 'a', 'b'),
  label: fc.subarray(LABELS),
  project: fc.constantFrom('x', 'Y', 'z', 'é', 'w', null),
  votes: fc.option(fc.nat(4)),
  place: fc.option(fc.record({ lat: fc.nat(2), lon: fc.nat(2) })),
  title: words(WORDS, 0, 2),
  body: words([...WORDS, ...WORDS.slice(0, 3), ...FUNCTION_WORDS], 0, 5),
});

export const issues = (minLength, maxLength) => fc.array(issue, { minLength, maxLength, size: 'max' });

/** Writes and removals, perhaps a merge, and perhaps a scope. */
export const histories = fc.record({
  steps: fc.array(fc.record({ added: issues(5, 30), removed: fc.array(fc.nat(70), { maxLength: 6 }) }), {
    minLength: 1,
    maxLength: 3,
  }),
  merges: fc.boolean(),
  isScoped: fc.boolean(),
  // The same hits must come whether or not each field has a plan of its own.
  hasRules: fc.boolean(),
});

/** Gives the index or its scope, and the issues there in write order. */
export async function replay({ steps, merges, isScoped, hasRules }) {
  const fields = hasRules ? { title: { weight: 2, tolerate: false }, body: 1 } : OPTIONS.fields;
  const whole = await emptyIndex({ ...OPTIONS, fields });
  const model = new Map();
  for (const { added, removed } of steps) {
    await whole.add(added);
    for (const item of added) {
      model.delete(item.id);
      model.set(item.id, item);
    }
    await whole.commit();
    await whole.search('crash');
    await whole.remove(removed);
    for (const id of removed) model.delete(id);
  }
  if (merges && !client) await whole.compact();
  await whole.commit();
  // A merge that drops removed documents changes the weights, and so must not end between two searches.
  while (!client && whole.info().segments.some(({ documents, removed }) => removed > 0.15 * (documents + removed)))
    await sleep(1);
  const all = [...model.values()].filter(({ tenant }) => !isScoped || tenant === 'a');
  return { whole, index: isScoped ? whole.scope({ tenant: 'a' }) : whole, all };
}

export const filters = fc.constantFrom(
  [undefined, () => true],
  [undefined, () => true],
  [{ label: 'bug' }, ({ label }) => label.includes('bug')],
  [{ votes: { gte: 2 } }, ({ votes }) => votes !== null && votes >= 2],
  [{ not: { project: 'x' } }, ({ project }) => project !== 'x'],
);

export const someWords = (most) => words([...WORDS, 'absentee'], 1, most);

export const { tree } = fc.letrec((tie) => {
  const list = fc.array(tie('part'), { maxLength: 3 });
  const text = fc.record(
    { text: someWords(2), fields: fc.constantFrom(['title'], { body: 3 }), phrase: fc.boolean() },
    { requiredKeys: ['text'] },
  );
  return {
    part: fc.oneof({ maxDepth: 3 }, someWords(2), text, tie('tree')),
    tree: fc
      .record({ all: list, any: list, not: list }, { requiredKeys: [] })
      .filter((keys) => Object.keys(keys).length > 0),
  };
});

export const holds = (item, phrase, fields = TEXT_FIELDS) =>
  fields.some((field) => ` ${item[field]} `.includes(` ${phrase} `));

export function meetsTree(item, query, match) {
  if (typeof query === 'string' || query.text !== undefined) {
    const { text = query, fields = TEXT_FIELDS, phrase } = typeof query === 'string' ? {} : query;
    const paths = Array.isArray(fields) ? fields : Object.keys(fields);
    return (phrase ? [text] : text.split(' '))[match === 'all' ? 'every' : 'some']((word) => holds(item, word, paths));
  }
  const meets = (part) => meetsTree(item, part, match);
  return (query.all?.every(meets) ?? true) && (query.any?.some(meets) ?? true) && !query.not?.some(meets);
}

/** What someone may type, each with its own test. `hasWords` says that whatever passes holds one of its words. */
export const { typed } = fc.letrec((tie) => {
  const word = fc.constantFrom(...WORDS);
  const required = (text, test, hasWords) => ({ text, test, hasWords, isRequired: true });
  const atom = fc.oneof(
    { maxDepth: 2 },
    {
      weight: 3,
      arbitrary: word.map((one) => ({
        text: one,
        test: (item) => holds(item, one),
        hasWords: true,
        isRequired: false,
      })),
    },
    word.map((one) => required(`title:${one}`, (item) => holds(item, one, ['title']), true)),
    words(WORDS, 2, 2).map((two) => required(`"${two}"`, (item) => holds(item, two), true)),
    words(WORDS, 2, 2).map((two) => required(`body:"${two}"`, (item) => holds(item, two, ['body']), true)),
    fc
      .constantFrom(...LABELS)
      .map((one) =>
        required(`label:${one.includes(' ') ? `"${one}"` : one}`, ({ label }) => label.includes(one), false),
      ),
    tie('typed').map(({ text, test, hasWords }) => required(`(${text})`, test, hasWords)),
  );
  const signed = fc
    .tuple(atom, fc.nat(4))
    .map(([one, draw]) => (draw > 0 ? one : required(`-${one.text}`, (...given) => !one.test(...given), false)));
  const choice = fc.array(signed, { minLength: 1, maxLength: 2 }).map((list) => ({
    text: list.map(({ text }) => text).join(' OR '),
    test: (...given) => list.some(({ test }) => test(...given)),
    hasWords: list.every(({ hasWords }) => hasWords),
    isRequired: list.some(({ isRequired }) => isRequired),
  }));
  return {
    typed: fc.array(choice, { minLength: 1, maxLength: 3 }).map((list) => ({
      text: list.map(({ text }) => text).join(' '),
      test(item, match) {
        const needed = list.filter(({ isRequired }) => isRequired || match === 'all');
        const loose = list.filter((one) => !needed.includes(one));
        const hasWord =
          loose.length === 0 || needed.some(({ hasWords }) => hasWords) || loose.some(({ test }) => test(item, match));
        return hasWord && needed.every(({ test }) => test(item, match));
      },
      hasWords: list.some(({ hasWords }) => hasWords),
    })),
  };
});

export const byId = (a, b) => a - b;
export const sortedIds = (items) => items.map(({ id }) => id).sort(byId);
