// A corpus that is the same on every machine. Any change to what it generates needs a new version.
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

export const CORPUS_VERSION = 1;

const ONSETS = 'b c d f g h j k l m n p r s t v w br ch cl cr dr fl gr pl pr sh st th tr'.split(' ');
const RHYMES = 'a e i o u a e i o an ar at ea el en er es et in is it on or ou ul us'.split(' ');
const ENDINGS = ['', '', '', 's', 'ed', 'ing'];
const SYLLABLES = ONSETS.length * RHYMES.length;
/** Frequencies fall as 1 / rank up to here, and as 1 / rank² after it, so the vocabulary grows as real ones do. */
const CORE_WORDS = 8000;
const TAIL_SHARE = 1 / (1 + Math.log(CORE_WORDS));

/** Common words are short, and each stem comes with a few endings. */
function spell(rank: number): string {
  const isInflected = rank > 200;
  const stem = isInflected ? 200 + Math.floor(rank / 2) : rank;
  let word = '';
  // Steps through the syllables in an order that scatters neighbouring ranks.
  for (let rest = stem + (rank > 60 ? SYLLABLES : 0), mix = 0; rest > 0; rest = Math.floor(rest / SYLLABLES)) {
    mix = ((rest % SYLLABLES) * 331 + mix * 97) % SYLLABLES;
    word += ONSETS[mix % ONSETS.length] + RHYMES[Math.floor(mix / ONSETS.length)];
  }
  return word + (isInflected && rank % 2 === 1 ? ENDINGS[3 + (stem % 3)] : '');
}

export class SeededCorpus {
  private readonly random: () => number;
  private readonly words = Array.from({ length: CORE_WORDS * 8 }, (_, rank) => spell(rank));

  constructor(seed = 1) {
    const generator = xoroshiro128plus(seed);
    this.random = () => uniformFloat64(generator);
  }

  /** Sentences of about 500 bytes in all, from 100 to 900. */
  text(): string {
    const parts: string[] = [];
    for (let length = 0, target = 100 + this.random() * 790, starts = true; length < target; ) {
      const word = this.word(1);
      const mark = this.random();
      const part = `${starts ? word[0].toUpperCase() + word.slice(1) : word}${mark < 0.06 ? '.' : mark < 0.11 ? ',' : ''}`;
      starts = mark < 0.06;
      length += part.length + 1;
      parts.push(part);
    }
    return parts.join(' ');
  }

  /** Two to five words, drawn as in the text, but for the 20 commonest. */
  query(): string {
    return Array.from({ length: 2 + Math.floor(this.random() * 4) }, () => this.word(21)).join(' ');
  }

  private word(leastRank: number): string {
    const isRare = this.random() < TAIL_SHARE;
    const rank = Math.floor(
      isRare ? CORE_WORDS / (1 - this.random()) : leastRank * (CORE_WORDS / leastRank) ** this.random(),
    );
    return rank < this.words.length ? this.words[rank] : spell(rank);
  }
}
