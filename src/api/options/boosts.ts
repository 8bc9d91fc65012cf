import { invalidOption, NumenError } from '../../errors.js';
import { NONE } from '../../platform/none.js';
import { fieldOfType, parseWhere } from '../../query/parse/where.js';
import type { Boost, Preferred } from '../../query/request.js';
import type { Settings } from '../../schema/settings.js';
import { EXPECTED, isRecord, toValue } from '../../schema/values.js';
import { byPath, checkOptions, wrongOption } from './checks.js';

const HOUR = 3_600_000;
const DEFAULT_HALF_LIFE = 30 * 24 * HOUR;

/** The present, rounded up so that searches share their factors for a while. That changes a lift by under 0.1%. */
function roundedNow(halfLife: number): number {
  const step = Math.min(Math.ceil(halfLife / 1000), HOUR) || 1;
  return Math.ceil(Date.now() / step) * step;
}

function checkDecay({ halfLife = DEFAULT_HALF_LIFE, now }: Record<string, unknown>, name: string): Boost['decay'] {
  if (typeof halfLife !== 'number' || !Number.isFinite(halfLife) || halfLife <= 0)
    throw wrongOption(`${name}.halfLife`, 'a positive number of milliseconds', halfLife);
  const time = now === undefined ? roundedNow(halfLife) : toValue('date', now);
  if (typeof time !== 'number') throw wrongOption(`${name}.now`, EXPECTED.date, now);
  return { halfLife, now: time };
}

function checkBoost(path: string, given: unknown, settings: Settings): Boost {
  const field = fieldOfType(settings, path, 'boost', ['number', 'date']);
  const type = settings.filterable[field][1];
  const name = `boost.${path}`;
  const known = type === 'date' ? ['weight', 'halfLife', 'now'] : ['weight'];
  const options = isRecord(given) ? checkOptions(given, known, name) : { weight: given };
  const { weight = 1 } = options;
  if (typeof weight !== 'number' || !Number.isFinite(weight))
    throw wrongOption(isRecord(given) ? `${name}.weight` : name, EXPECTED.number, weight);
  return { field, weight, decay: type === 'date' ? checkDecay(options, name) : undefined };
}

/** The option `boost`, sorted by path, so that factors multiply in one order however it was written. */
export function checkBoosts(option: unknown, settings: Settings, mode: string): Boost[] {
  if (option === undefined) return [];
  if (!isRecord(option)) throw wrongOption('boost', 'an object such as { popularity: 1 }', option);
  const entries = Object.entries(option).filter(([, given]) => given !== undefined);
  if (entries.length > 0 && mode === 'semantic')
    throw invalidOption("boost multiplies the score of the words, so it needs the mode 'lexical' or 'hybrid'");
  return entries.sort(byPath).map(([path, given]) => checkBoost(path, given, settings));
}

const MAX_PREFERENCES = 32;
const MOST_PREFERENCE = 1e6;

export function checkPreferences(option: unknown, settings: Settings, mode: string): readonly Preferred[] {
  if (option === undefined) return NONE;
  if (!Array.isArray(option))
    throw wrongOption('prefer', 'a list such as [{ where: { open: true }, weight: 1 }]', option);
  if (option.length > MAX_PREFERENCES)
    throw new NumenError('LIMIT_EXCEEDED', `prefer has more than ${MAX_PREFERENCES} entries`);
  if (option.length > 0 && mode === 'semantic')
    throw invalidOption("prefer multiplies the score of the words, so it needs the mode 'lexical' or 'hybrid'");
  return Array.from(option, (given, at) => {
    const name = `prefer[${at}]`;
    const { where, weight = 1 } = checkOptions(given, ['where', 'weight'], name);
    if (typeof weight !== 'number' || !(weight > -1 && weight <= MOST_PREFERENCE))
      throw wrongOption(`${name}.weight`, `a number above -1, and at most ${MOST_PREFERENCE}`, weight);
    return { filter: parseWhere(where, settings, `${name}.where`), factor: Math.fround(1 + weight) };
  });
}
