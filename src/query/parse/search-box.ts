// Reads `OR`, brackets and `field:` into a tree. Whatever it cannot read stays text.
import type { Analyser } from '../../analysis/analyser.js';
import type { FieldWeight } from '../../engine/query.js';
import { EXACT } from '../../schema/settings.js';
import type { SearchRequest } from '../request.js';
import { checkCount, MAX_TREE_DEPTH, MAX_TREE_PARTS, MAX_WHOLE_LENGTH } from './limits.js';
import { operatorsIn } from './operators.js';
import { alwaysHas, branch, exactly, leaf, type QueryTree, type TreeText } from './query-tree.js';

/** What `field:` may name: a searched field, or the position of a filterable keyword. */
export type NamedField = FieldWeight | number;

const PREFIX = /(-(?=[^\s-]))?(?:([^\s:()]+):(?=\S))?/y;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

export const mayHaveOperators = (text: string): boolean => /[(:]|\sOR\s/.test(text);

/** What stands between two spaces, or in a pair of brackets, with any minus sign and field name before it. */
interface Unit {
  /** Without those. */
  readonly text: string;
  readonly end: number;
  readonly isNegated: boolean;
  readonly field: NamedField | undefined;
  readonly hasQuotation: boolean;
  readonly inBrackets: readonly Unit[] | undefined;
}

/** What the brackets around some units say of them all. */
interface Context {
  readonly field: NamedField | undefined;
  readonly isNegated: boolean;
  readonly isRequired: boolean;
}

const isPlain = ({ isNegated, field, inBrackets }: Unit): boolean => !isNegated && field === undefined && !inBrackets;
const isOr = (unit: Unit): boolean => unit.text === 'OR' && isPlain(unit);

/** Units that `OR` binds make one list, and each other unit a list of its own. */
function choicesIn(units: readonly Unit[]): Unit[][] {
  const choices: Unit[][] = [];
  for (let at = 0; at < units.length; at++) {
    const binds = isOr(units[at]) && at > 0 && at + 1 < units.length && !isOr(units[at - 1]) && !isOr(units[at + 1]);
    if (binds) choices[choices.length - 1].push(units[++at]);
    else choices.push([units[at]]);
  }
  return choices;
}

function unquoted(text: string): string {
  const isClosed = text.length > 1 && /["“”„‟⹂＂〝〞〟«»‹›」｣﹂』﹄》〉‘’]$/.test(text);
  return text.slice(1, isClosed ? -1 : undefined);
}

class UnitReader {
  /** By where each starts, where it ends. */
  private readonly quotations = new Map<number, number>();
  private readonly brackets = new Map<number, number>();
  private readonly unopened = new Set<number>();

  constructor(
    private readonly text: string,
    private readonly fields: ReadonlyMap<string, NamedField>,
    private readonly analyser: Analyser,
  ) {
    for (const { start, end, isQuoted } of operatorsIn(text)) if (isQuoted) this.quotations.set(start, end);
    const open: number[] = [];
    for (let at = 0; at < text.length; at = this.after(at)) {
      if (text[at] === '(') open.push(at);
      else if (text[at] === ')' && open.length > 0) this.brackets.set(open.pop() as number, at);
      else if (text[at] === ')') this.unopened.add(at);
    }
  }

  /** Those with no word are left out. */
  read(from: number, to: number, depth: number): Unit[] {
    const { text } = this;
    const units: Unit[] = [];
    for (let at = from; at < to; ) {
      if (/\s/.test(text[at]) || this.unopened.has(at) || (text[at] === '(' && !this.brackets.has(at))) at++;
      else {
        const unit = this.unitAt(at, to, depth);
        if (this.hasWords(unit)) units.push(unit);
        at = unit.end;
      }
    }
    return units;
  }

  private after(at: number): number {
    return this.quotations.get(at) ?? at + 1;
  }

  private hasWords({ text, inBrackets, field }: Unit): boolean {
    if (inBrackets) return inBrackets.length > 0;
    return (
      WORD_CHARACTER.test(text) || (typeof field === 'number' ? text !== '' : this.analyser.wordsOf(text).length > 0)
    );
  }

  private unitAt(first: number, to: number, depth: number): Unit {
    const { text } = this;
    PREFIX.lastIndex = first;
    const [, minus = '', name] = PREFIX.exec(text) as RegExpExecArray;
    // A phone's keyboard starts with a capital.
    const field = this.fields.get(name) ?? this.fields.get(name?.toLowerCase());
    const start = first + minus.length + (field === undefined ? 0 : name.length + 1);
    const isNegated = minus !== '';
    const close = this.brackets.get(start);
    // The brackets of `(re)start` are part of a word.
    if (close !== undefined && depth < MAX_TREE_DEPTH && !WORD_CHARACTER.test(text[close + 1] ?? '')) {
      const inBrackets = this.read(start + 1, close, depth + 1);
      return { text: '', end: close + 1, isNegated, field, hasQuotation: false, inBrackets };
    }
    let [end, hasQuotation] = [start, false];
    for (; end < to && !/\s/.test(text[end]) && !this.unopened.has(end); end = this.after(end))
      hasQuotation ||= this.quotations.has(end);
    const typed = text.slice(start, end);
    const isValue = typeof field === 'number' && this.quotations.get(start) === end;
    return { text: isValue ? unquoted(typed) : typed, end, isNegated, field, hasQuotation, inBrackets: undefined };
  }
}

class TreeBuilder {
  private parts = 0;

  constructor(
    private readonly request: SearchRequest,
    /** Where an unfinished word would end. */
    private readonly end: number,
  ) {}

  /** Under `match: 'any'`, a hit needs one of the loose parts, unless it has words of the required ones. */
  level(units: readonly Unit[], context: Context): QueryTree {
    const [required, loose, words]: [QueryTree[], QueryTree[], Unit[]] = [[], [], []];
    const joinsWords = !context.isNegated && typeof context.field !== 'number';
    for (const choice of choicesIn(units)) {
      if (joinsWords && choice.length === 1 && isPlain(choice[0])) words.push(choice[0]);
      else {
        const isLoose = choice.every((unit) => isPlain(unit) && !unit.hasQuotation);
        (isLoose ? loose : required).push(
          branch(
            'any',
            choice.map((unit) => this.part(unit, context)),
          ),
        );
      }
    }
    if (words.length > 0)
      (words.some(({ hasQuotation }) => hasQuotation) ? required : loose).unshift(leaf(this.textOf(words, context)));
    if (this.request.match !== 'any' || loose.length === 0) return branch('all', [...loose, ...required]);
    const hasWords = required.some((part) => alwaysHas(part, () => true));
    return branch('all', [hasWords ? { kind: 'optional', parts: loose } : branch('any', loose), ...required]);
  }

  private part(unit: Unit, outer: Context): QueryTree {
    checkCount(++this.parts, MAX_TREE_PARTS, 'parts');
    const context = {
      field: unit.field ?? outer.field,
      isNegated: unit.isNegated || outer.isNegated,
      isRequired: outer.isRequired || !isPlain(unit),
    };
    const tree = unit.inBrackets ? this.level(unit.inBrackets, context) : this.term(unit, context);
    return unit.isNegated ? { kind: 'not', parts: [tree] } : tree;
  }

  private term(unit: Unit, context: Context): QueryTree {
    const { field, isNegated } = context;
    if (typeof field === 'number') {
      const value = unit.hasQuotation && unit.field === undefined ? unquoted(unit.text) : unit.text;
      return { kind: 'filter', filter: { kind: 'in', field, values: [value] } };
    }
    const text = this.textOf([unit], context);
    if (isNegated) return exactly({ ...text, prefix: false, tolerate: EXACT, isPhrase: true });
    // All of `title:wi-fi` is required.
    return leaf(unit.field === undefined ? text : { ...text, match: 'all' });
  }

  private textOf(units: readonly Unit[], { field, isRequired }: Context): TreeText {
    const { match, prefix, tolerate } = this.request;
    return {
      text: units.map(({ text }) => text).join(' '),
      fields: field === undefined ? undefined : [field as FieldWeight],
      match,
      prefix: prefix && units[units.length - 1].end === this.end,
      tolerate,
      syntax: true,
      isPhrase: false,
      isRequired,
    };
  }
}

/** Undefined if the text has only words, quotations and exclusions. */
export function readSearchBox(
  text: string,
  request: SearchRequest,
  fields: ReadonlyMap<string, NamedField>,
  analyser: Analyser,
): QueryTree | undefined {
  checkCount(text.length, MAX_WHOLE_LENGTH, 'characters');
  const units = new UnitReader(text, fields, analyser).read(0, text.length, 1);
  const hasStructure = units.some(({ field, inBrackets }) => field !== undefined || inBrackets);
  if (!hasStructure && choicesIn(units).length === units.length) return undefined;
  return new TreeBuilder(request, text.length).level(units, { field: undefined, isNegated: false, isRequired: false });
}
