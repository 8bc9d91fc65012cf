import { type Analyser, analyserOf } from '../../analysis/analyser.js';
import { MAX_WORD_LENGTH } from '../../analysis/constants.js';
import type { Profile } from '../../analysis/profile.js';
import { isExtra, Role, type Word } from '../../analysis/text-words.js';
import { NONE } from '../../platform/none.js';
import type { Steps } from '../../scheduling/pacing.js';
import { SharedSteps } from '../../scheduling/steps.js';
import type { Settings } from '../../schema/settings.js';
import { synonymsIn } from '../../schema/synonyms.js';

const PHRASES_PER_STEP = 512;
const START_LETTERS = 2;
/** Most phrases are in their searchable form already, and need no analyser. */
const PLAIN = /^[a-z]+(?: [a-z]+)*$/;

/** By an index's profile, which outlasts an `alter`. */
const tables = new WeakMap<Profile, { synonyms: Settings['synonyms']; table: SharedSteps<SynonymTable> }>();

/** One way to write a phrase, in searchable words. */
export interface Wording {
  readonly words: readonly Word[];
  /** Whether it is the `wifi` of `wi-fi`. */
  readonly isJoined: boolean;
}

const keyOf = (words: readonly Word[]): string => words.map(({ text }) => text).join(' ');

/** The synonyms of an index, by the searchable words that call for them. */
export class SynonymTable {
  /** In UTF-16 units. */
  longestKey = 0;
  /** A list for each entry that has the key. */
  private readonly byKey = new Map<string, (readonly string[])[]>();

  /** The keys, by their first letters. */
  private readonly byStart = new Map<string, string[]>();

  private constructor(private readonly analyser: Analyser) {}

  /** It is made at first use, and kept until the synonyms change. */
  static of(settings: Settings): Steps<SynonymTable> {
    const { profile, synonyms } = settings;
    const known = tables.get(profile);
    const table =
      known && known.synonyms === synonyms ? known.table : new SharedSteps(() => SynonymTable.build(settings));
    tables.set(profile, { synonyms, table });
    return table.result();
  }

  private static *build({ profile, synonyms }: Settings): Steps<SynonymTable> {
    const table = new SynonymTable(analyserOf(profile));
    let count = 0;
    for (const entry of synonymsIn(synonyms)) {
      for (const phrase of 'from' in entry ? [entry.from] : entry) {
        table.add(phrase, 'from' in entry ? entry.to : entry);
        if (count++ % PHRASES_PER_STEP === 0) yield;
      }
    }
    return table;
  }

  /** What the words of a key may stand for, each once. These call for no further synonyms. */
  *wordingsFor(key: string): Generator<Wording> {
    const seen = new Set([key]);
    for (const phrases of this.byKey.get(key) ?? []) {
      for (const wording of phrases.flatMap((phrase) => this.wordingsOf(phrase))) {
        if (seen.has(keyOf(wording.words))) continue;
        seen.add(keyOf(wording.words));
        yield wording;
      }
    }
  }

  has(key: string): boolean {
    return this.byKey.has(key);
  }

  keysStartingLike(text: string): readonly string[] {
    return this.byStart.get(text.slice(0, START_LETTERS)) ?? NONE;
  }

  private add(phrase: string, synonyms: readonly string[]): void {
    const isPlain = phrase.length <= MAX_WORD_LENGTH && PLAIN.test(phrase);
    for (const key of isPlain ? [phrase] : this.wordingsOf(phrase).map(({ words }) => keyOf(words))) {
      if (this.byKey.get(key)?.push(synonyms)) continue;
      this.byKey.set(key, [synonyms]);
      if (!this.byStart.get(key.slice(0, START_LETTERS))?.push(key))
        this.byStart.set(key.slice(0, START_LETTERS), [key]);
      this.longestKey = Math.max(this.longestKey, key.length);
    }
  }

  private wordingsOf(phrase: string): Wording[] {
    const all = this.analyser.wordsOf(phrase);
    const words = all.filter(({ role }) => !isExtra(role));
    if (words.length === 0) return [];
    const joined = all.find(
      ({ role, start, end }) =>
        role === Role.joined && words.length > 1 && start <= words[0].start && end >= words[words.length - 1].end,
    );
    const wordings = [{ words, isJoined: false }];
    if (joined) wordings.push({ words: [{ ...joined, role: Role.word }], isJoined: true });
    return wordings;
  }
}
