// The option `fields`, of an index and of a search, and `tolerate`.
import { invalidOption } from '../../errors.js';
import { EXACT, type FieldRules, type SearchedField, TOLERANT, type Tolerance } from '../../schema/settings.js';
import { isRecord } from '../../schema/values.js';
import { byPath, checkFlag, checkName, checkNames, checkOptions, wrongOption } from './checks.js';

/** Far enough from the ends of single precision that no score becomes zero or infinite. */
const [LEAST_WEIGHT, MOST_WEIGHT] = [1e-6, 1e6];

/** `preset` has what an object leaves out. */
export function checkTolerance(option: unknown, name: string, preset = TOLERANT): Tolerance {
  if (option === undefined) return preset;
  if (typeof option === 'boolean') return option ? TOLERANT : EXACT;
  const given = checkOptions(option, ['typos', 'forms', 'inside'], name);
  const { typos = preset.typos, forms = preset.forms, inside = preset.inside } = given;
  return {
    typos: checkFlag(typos, `${name}.typos`),
    forms: checkFlag(forms, `${name}.forms`),
    inside: checkFlag(inside, `${name}.inside`),
  };
}

function checkWeight(weight: unknown, name: string): number {
  if (typeof weight === 'number' && weight >= LEAST_WEIGHT && weight <= MOST_WEIGHT) return weight;
  throw wrongOption(name, `a weight from ${LEAST_WEIGHT} to ${MOST_WEIGHT}`, weight);
}

/** Sorted by path. A list gives nothing for each. */
function entriesOf<Value>(
  option: unknown,
  name: string,
  check: (value: unknown, name: string) => Value,
): [string, Value | undefined][] {
  if (!Array.isArray(option) && !isRecord(option))
    throw wrongOption(name, 'a list of fields or an object of weights', option);
  const entries: [string, Value | undefined][] = Array.isArray(option)
    ? checkNames(option, name).map((path) => [path, undefined])
    : Object.entries(option).map(([path, value]) => [checkName(path, name), check(value, `${name}.${path}`)]);
  if (entries.length === 0) throw invalidOption(`${name} must name at least one field`);
  return entries.sort(byPath);
}

export const checkFieldWeights = (option: unknown, name: string): [string, number | undefined][] =>
  entriesOf(option, name, checkWeight);

function checkField(given: unknown, name: string): [weight: number, rules?: FieldRules] {
  if (!isRecord(given)) return [checkWeight(given, name)];
  const { weight = 1, ...options } = checkOptions(given, ['weight', 'tolerate', 'html'], name);
  const tolerate = checkTolerance(options.tolerate, `${name}.tolerate`);
  const rules: FieldRules = {
    ...(Object.values(tolerate).includes(false) && { tolerate }),
    ...(checkFlag(options.html, `${name}.html`) && { html: true }),
  };
  const checked = checkWeight(weight, `${name}.weight`);
  return Object.keys(rules).length > 0 ? [checked, rules] : [checked];
}

export function checkIndexFields(option: unknown): SearchedField[] {
  return entriesOf(option, 'fields', checkField).map(([path, field = [1]]) => [path, ...field]);
}

/** The option that would give these. */
export function asFieldsOption(fields: readonly SearchedField[]): Record<string, unknown> {
  return Object.fromEntries(
    fields.map(([path, weight, rules]) => [path, rules ? { weight, ...structuredClone(rules) } : weight]),
  );
}
