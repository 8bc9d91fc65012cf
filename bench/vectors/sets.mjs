// Sets of unit vectors, each written once to .cache as plain floats. The last QUERIES rows are held out as queries.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { CACHE } from '../workloads.mjs';

export const [DIMENSION, QUERIES] = [384, 1000];
const WORDNET = '/usr/share/wordnet';
const TEXTS_PER_RUN = 64;

/** Numbers from 0 to 1, by a Weyl sequence and an integer hash. */
export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
}

export const rowOf = (floats, at) => floats.subarray(at * DIMENSION, (at + 1) * DIMENSION);

/** In a seeded random order. Each synset's line ends with a bar and its gloss. */
function readGlosses() {
  const random = seededRandom(1);
  return ['noun', 'verb', 'adj', 'adv']
    .flatMap((part) => readFileSync(join(WORDNET, `data.${part}`), 'utf8').split('\n'))
    .filter((line) => /^\d/.test(line))
    .map((line) => [random(), line.slice(line.indexOf('| ') + 2).trim()])
    .sort(([a], [b]) => a - b)
    .map(([, gloss]) => gloss);
}

/** It needs wordnet-base, and the model runtime that `npm run test:neural` installs. Texts of one length run together. */
async function glosses() {
  const { pipeline } = createRequire(new URL('../../test/neural/', import.meta.url))('@huggingface/transformers');
  const embed = await pipeline('feature-extraction', 'Xenova/all-MiniLM-L6-v2', { dtype: 'fp32' });
  const texts = readGlosses();
  const lengths = texts.map((text) => embed.tokenizer.encode(text).length);
  const byLength = [...texts.keys()].sort((a, b) => lengths[a] - lengths[b]);
  const floats = new Float32Array(texts.length * DIMENSION);
  while (byLength.length > 0) {
    const run = byLength.splice(0, TEXTS_PER_RUN);
    const { data } = await embed(
      run.map((at) => texts[at]),
      { pooling: 'mean', normalize: true },
    );
    for (const [place, at] of run.entries()) rowOf(floats, at).set(rowOf(data, place));
  }
  return floats;
}

/**
 * Like texts, each vector mixes a subject, one of its topics, a second topic from anywhere, and noise of its own.
 * Subjects are unequal in size.
 */
function generated(count) {
  const [subjects, topicsEach] = [400, 25];
  const random = seededRandom(2);
  const normal = () => (random() + random() + random() - 1.5) * 2;
  const centres = Float32Array.from({ length: subjects * (topicsEach + 1) * DIMENSION }, normal);
  const anyOf = (choices) => Math.floor(random() * choices);
  const floats = new Float32Array(count * DIMENSION);
  for (let at = 0; at < count; at++) {
    const subject = Math.floor(random() ** 1.5 * subjects);
    const [first, second] = [subject * topicsEach + anyOf(topicsEach), anyOf(subjects * topicsEach)];
    const [a, b, c] = [subject, subjects + first, subjects + second].map((centre) => rowOf(centres, centre));
    const [topicShare, secondShare] = [0.5 + random(), 0.7 * random()];
    const row = rowOf(floats, at);
    let squares = 0;
    for (let i = 0; i < DIMENSION; i++) {
      row[i] = a[i] + topicShare * b[i] + secondShare * c[i] + normal();
      squares += row[i] * row[i];
    }
    for (let i = 0; i < DIMENSION; i++) row[i] /= Math.sqrt(squares);
  }
  return floats;
}

export const SETS = {
  glosses: { title: "WordNet's glosses", make: glosses },
  million: { title: 'A million generated vectors', make: () => generated(1_000_000 + QUERIES) },
};

export async function loadSet(name) {
  const path = join(CACHE, 'vectors', `${name}.f32`);
  if (!existsSync(path)) {
    mkdirSync(join(CACHE, 'vectors'), { recursive: true });
    writeFileSync(`${path}.part`, await SETS[name].make());
    renameSync(`${path}.part`, path);
  }
  const floats = new Float32Array(readFileSync(path).buffer);
  const count = floats.length / DIMENSION - QUERIES;
  return { floats, count, queries: Array.from({ length: QUERIES }, (_, at) => rowOf(floats, count + at)) };
}
