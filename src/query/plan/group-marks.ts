// What highlights and explanations need of a plan.
import type { NameKey } from '../../analysis/name-match.js';
import { Role, type Word } from '../../analysis/text-words.js';
import type { Code, ParsedText } from '../parse/parsed-text.js';
import { ruleOf } from './match-rules.js';
import { type Marks, type TermSource, WordSet, type WordSets } from './plan.js';
import type { Group } from './planned-text.js';
import { TermTable } from './term-table.js';
import type { Vocabulary } from './vocabulary.js';
import { codeAt } from './word-graph.js';
import type { WordMatch } from './word-match.js';

/** A code is explained as one typed word, to which its edges add. */
const wholeCode = (text: string, typedAt: string): TermSource => ({
  text,
  isStray: false,
  fields: null,
  words: [new WordSet([], undefined)],
  isQuoted: false,
  typedAt,
  ruleOf: () => 'exact',
  key: () => '',
  query: () => new TermTable().queryWith([]),
});

/** The characters that the query has as words of their own, as it writes them. */
function loneCharacters({ placed, text }: ParsedText): Set<string> {
  const characters = placed.filter(({ role }) => role === Role.character);
  const isLone = ({ start, end }: Word, at: number): boolean =>
    characters[at - 1]?.end !== start && characters[at + 1]?.start !== end;
  return new Set(characters.filter(isLone).map(({ start, end }) => text.slice(start, end)));
}

export class GroupMarks implements Marks {
  private readonly sets = new Map<WordMatch, { set: WordSet; number: number }>();

  constructor(
    /** By text. */
    private readonly groups: readonly (readonly Group[])[],
    private readonly vocabulary: Vocabulary,
  ) {}

  *sources(): Generator<TermSource> {
    for (const [text, groups] of this.groups.entries()) for (const group of groups) yield* this.sourcesOf(group, text);
  }

  phrases(): WordSets[] {
    const all = this.groups.flat().flatMap(({ graph }) => graph.phrases);
    return all.map((phrase) => phrase.map((match) => this.entryOf(match).set));
  }

  names(): NameKey[] {
    return this.groups.flat().flatMap(({ names }) => names);
  }

  private *sourcesOf({ plan, graph, fields }: Group, textNumber: number): Generator<TermSource> {
    const { text, clauses, phrases } = graph.parsed;
    const lone = loneCharacters(graph.parsed);
    for (const [at, part] of plan.parts.entries()) {
      const { edge, match, weight, phrase, bonus, isSilent } = part;
      const code = isSilent ? (codeAt(graph, at) as Code) : undefined;
      const typedAt = `${textNumber} ${at}`;
      if (code?.from === at)
        yield wholeCode(text.slice(clauses[at].word.start, clauses[code.to - 1].word.end), typedAt);
      if (code) continue;
      const words = edge?.words ?? [clauses[at].word];
      const [{ start, role }, { end }] = [words[0], words[words.length - 1]];
      const isWithinQuotes = phrases.some((quoted) => quoted[0].start <= start && end <= quoted[quoted.length - 1].end);
      const matches = edge && phrase.length > 1 ? phrase : [match];
      yield {
        text: text.slice(start, end),
        isStray: role === Role.character && !lone.has(text.slice(start, end)),
        fields,
        words: matches.map((one) => this.entryOf(one).set),
        isQuoted: edge ? isWithinQuotes : clauses[at].isQuoted,
        typedAt: edge ? undefined : typedAt,
        ruleOf: (word) => ruleOf(word, graph, edge ?? at, this.entryOf(match).set.words.indexOf(word), match),
        key: () => [weight, bonus, edge?.isSpaced, ...[match, ...phrase].map((one) => this.entryOf(one).number)].join(),
        query() {
          const table = new TermTable().within(fields);
          table.add(part);
          return table.queryWith([]);
        },
      };
    }
  }

  private entryOf(match: WordMatch): { set: WordSet; number: number } {
    const { ids, completions } = match.matched;
    const entry = this.sets.get(match) ?? {
      set: new WordSet(this.vocabulary.textsOf(ids), completions?.start),
      number: this.sets.size,
    };
    this.sets.set(match, entry);
    return entry;
  }
}
