// Each check returns the value with its type, or throws an error that names the option.
import type { NumenError } from '../../errors.js';
import { invalidOption } from '../../errors.js';
import { describe, isRecord } from '../../schema/values.js';

export function wrongOption(name: string, expected: string, value: unknown): NumenError {
  return invalidOption(`${name} must be ${expected}, not ${describe(value)}`);
}

/** An option that is undefined counts as not given. */
export function checkOptions(options: unknown, known: readonly string[], of: string): Record<string, unknown> {
  if (options === undefined) return {};
  if (!isRecord(options)) throw wrongOption(`The options of ${of}`, 'an object', options);
  for (const name in options) {
    if (!known.includes(name) && options[name] !== undefined) {
      throw invalidOption(`${describe(name)} is not an option of ${of}. The options are ${known.join(', ')}`);
    }
  }
  return options;
}

export function checkFlag(value: unknown, name: string): boolean {
  if (value === undefined || typeof value === 'boolean') return value === true;
  throw wrongOption(name, 'true or false', value);
}

export function checkInteger(value: unknown, name: string, least: number, most = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && (value as number) >= least && (value as number) <= most) return value as number;
  const range = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
  throw wrongOption(name, `an integer ${range}`, value);
}

export function checkNumber(value: unknown, name: string, least: number, most: number): number {
  if (typeof value === 'number' && value >= least && value <= most) return value;
  throw wrongOption(name, most === Number.MAX_VALUE ? 'a finite number' : `a number from ${least} to ${most}`, value);
}

export function checkChoice<Choice extends string>(value: unknown, name: string, choices: readonly Choice[]): Choice {
  if (choices.includes(value as Choice)) return value as Choice;
  throw wrongOption(name, `one of ${choices.map((choice) => `'${choice}'`).join(', ')}`, value);
}

export function checkName(value: unknown, name: string): string {
  if (typeof value === 'string' && value !== '') return value;
  throw wrongOption(name, 'the name of a field', value);
}

export function checkNames(value: readonly unknown[], name: string): string[] {
  return [...new Set(Array.from(value, (item, at) => checkName(item, `${name}[${at}]`)))];
}

export function checkSignal(value: unknown): AbortSignal | undefined {
  if (value === undefined || typeof (value as AbortSignal | null)?.throwIfAborted === 'function')
    return value as AbortSignal;
  throw wrongOption('signal', 'an AbortSignal', value);
}

export function byPath(a: readonly [string, ...unknown[]], b: readonly [string, ...unknown[]]): number {
  return a[0] < b[0] ? -1 : 1;
}
