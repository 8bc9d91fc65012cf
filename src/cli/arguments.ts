import { InvalidArgumentError, Option } from 'commander';
import { FORMATS } from '../input/file-names.js';

export function integerFrom(least: number): (text: string) => number {
  return (text) => {
    if (!/^\d{1,15}$/.test(text) || Number(text) < least)
      throw new InvalidArgumentError(`It must be a whole number of at least ${least}.`);
    return Number(text);
  };
}

/** A flag that takes a list with commas, and may be repeated. */
export function listOf<Item>(parse: (text: string) => Item): (text: string, earlier: Item[] | undefined) => Item[] {
  return (text, earlier = []) => [...earlier, ...text.split(',').map((item) => parse(item.trim()))];
}

export function oneOf<Choice extends string>(choices: readonly Choice[]): (text: string) => Choice {
  return (text) => {
    if (!choices.includes(text as Choice)) throw new InvalidArgumentError(`The choices are ${choices.join(', ')}.`);
    return text as Choice;
  };
}

/** Reads `name` or `name:value`. */
export function named<Value>(parse: (text: string) => Value, missing?: string): (text: string) => [string, Value] {
  return (text) => {
    const colon = text.lastIndexOf(':');
    return colon < 0 ? [text, parse(missing ?? '')] : [text.slice(0, colon), parse(text.slice(colon + 1))];
  };
}

export const profileOption = (): Option => new Option('--profile <name>', 'the ranking').choices(['text', 'paper']);

export const encodingOption = (): Option =>
  new Option('--encoding <name>', 'the encoding of the files, if not UTF-8').argParser((name) => {
    try {
      return new TextDecoder(name).encoding;
    } catch {
      throw new InvalidArgumentError('It must be an encoding such as utf-16le, windows-1252 or shift_jis.');
    }
  });

export const formatOption = (): Option =>
  new Option('--format <name>', 'the format of the files, if not by their endings').choices(FORMATS);

/** A flag that may be repeated, and whose value may hold commas. */
export const repeatable = (text: string, earlier: string[] = []): string[] => [...earlier, text];
