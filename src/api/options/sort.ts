import { invalidOption, NumenError } from '../../errors.js';
import { parsePoint } from '../../query/parse/areas.js';
import { fieldOfType, filterableField } from '../../query/parse/where.js';
import type { SortKey } from '../../query/request.js';
import type { Settings } from '../../schema/settings.js';
import { describe, isRecord } from '../../schema/values.js';
import { checkChoice, checkOptions, wrongOption } from './checks.js';

const SCORE = '_score';

const isDescending = (order: unknown, name: string): boolean => checkChoice(order, name, ['asc', 'desc']) === 'desc';

/** For a language that it does not know, a collator would take the machine's own, and orders would differ by host. */
function checkLocale(locale: unknown, name: string): string {
  try {
    const [known] = typeof locale === 'string' ? Intl.Collator.supportedLocalesOf(locale) : [];
    if (known) return known;
  } catch {
    // It is no language tag at all, which the error below says too.
  }
  throw wrongOption(name, "a language tag that Intl.Collator knows, such as 'de'", locale);
}

function checkKey(path: string, given: unknown, settings: Settings): SortKey {
  const name = `sort.${path}`;
  // A filterable field may have this name too.
  if (path === SCORE && !settings.filterable.some(([other]) => other === SCORE))
    return { kind: 'score', descending: isDescending(given, name) };
  const field = filterableField(settings, path, 'sort');
  if (isRecord(given) && given.near !== undefined) {
    const { near, order = 'asc' } = checkOptions(given, ['near', 'order'], name);
    if (isDescending(order, `${name}.order`)) throw invalidOption(`${name} has near, which puts the nearest first`);
    return {
      kind: 'distance',
      field: fieldOfType(settings, path, 'near', ['point']),
      from: parsePoint(near, `${name}.near`),
    };
  }
  if (settings.filterable[field][1] === 'point')
    throw new NumenError('INVALID_QUERY', `sort names ${describe(path)}, a point, which needs { near: { lat, lon } }`);
  if (!isRecord(given)) return { kind: 'value', field, descending: isDescending(given, name) };
  const { order = 'asc', locale } = checkOptions(given, ['order', 'locale', 'near'], name);
  const descending = isDescending(order, `${name}.order`);
  if (locale === undefined) return { kind: 'value', field, descending };
  fieldOfType(settings, path, 'locale', ['keyword']);
  return { kind: 'locale', field, descending, locale: checkLocale(locale, `${name}.locale`) };
}

export function checkSort(option: unknown, settings: Settings): SortKey[] {
  const keys = (Array.isArray(option) ? [...option] : [option]).flatMap((item) => {
    if (!isRecord(item)) throw wrongOption('sort', "an object such as { price: 'asc' }, or a list of them", item);
    return Object.entries(item).map(([path, given]) => checkKey(path, given, settings));
  });
  // Hits that tie on every key go by score anyway.
  const last = keys.at(-1);
  return last?.kind === 'score' && last.descending ? keys.slice(0, -1) : keys;
}
