// Documents with filterable values, filters on them, and what passes, in plain JavaScript.
import fc from 'fast-check';

export const filterable = { tag: 'keyword', size: 'number', sold: 'boolean', day: 'date' };
export const VALUES = {
  tag: fc.constantFrom('a', 'b', 'B', '', 'é', '__proto__', '😀', '\uff21', '\ud800'),
  size: fc.oneof(fc.integer({ min: -3, max: 30 }), fc.constantFrom(0.5, 1e300)),
  sold: fc.boolean(),
  day: fc.nat(5).map((day) => new Date(day * 864e5)),
};
export const field = fc.constantFrom(...Object.keys(VALUES));
export const cell = (value) =>
  fc.oneof({ arbitrary: value, weight: 4 }, fc.constantFrom(null, undefined), fc.array(value, { maxLength: 3 }));
export const text = fc
  .array(fc.constantFrom('red', 'green', 'blue', 'box'), { maxLength: 4 })
  .map((words) => words.join(' '));
export const document = fc.record({
  id: fc.nat(150),
  text,
  ...Object.fromEntries(Object.entries(VALUES).map(([name, value]) => [name, cell(value)])),
});
export const condition = field.chain((name) => {
  const value = VALUES[name];
  const operators = { gt: value, gte: value, lt: value, lte: value, in: fc.array(fc.option(value), { maxLength: 11 }) };
  const some = fc
    .subarray(Object.entries(operators), { minLength: 1, maxLength: 2 })
    .chain((entries) => fc.record(Object.fromEntries(entries)));
  return fc.oneof(fc.option(value), some).map((wanted) => ({ [name]: wanted }));
});
export const { where } = fc.letrec((tie) => ({
  where: fc.oneof(
    { maxDepth: 3 },
    { arbitrary: condition, weight: 3 },
    fc.record({ and: fc.array(tie('where'), { maxLength: 2 }) }),
    fc.record({ or: fc.array(tie('where'), { maxLength: 3 }) }),
    fc.record({ not: tie('where') }),
  ),
}));

const plain = (value) => (value instanceof Date ? value.toISOString() : value);
export const valuesOf = (item, name) => [...new Set([item[name] ?? []].flat().map(plain))];
export const compare = (a, b) => Number(a > b) - Number(a < b);
const HOLDS = { gt: (a, b) => a > b, gte: (a, b) => a >= b, lt: (a, b) => a < b, lte: (a, b) => a <= b };

export function passes(item, filter) {
  const [[name, wanted]] = Object.entries(filter);
  if (name === 'and') return wanted.every((inner) => passes(item, inner));
  if (name === 'or') return wanted.some((inner) => passes(item, inner));
  if (name === 'not') return !passes(item, wanted);
  const values = valuesOf(item, name);
  const equals = (value) => (value === null ? values.length === 0 : values.includes(plain(value)));
  if (wanted === null || typeof wanted !== 'object' || wanted instanceof Date) return equals(wanted);
  const { in: list, ...bounds } = wanted;
  const inRange = (value) => Object.entries(bounds).every(([operator, bound]) => HOLDS[operator](value, plain(bound)));
  return (!list || list.some(equals)) && (Object.keys(bounds).length === 0 || values.some(inRange));
}
