// Fuzzes the readers of segments and word lists with libFuzzer for some seconds (600 unless given), starting from real segments
// of each format and a run of stored documents.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { openIndex, openVectorIndex } from '../dist/index.js';

const run = (command, ...args) => execFileSync(command, args, { stdio: 'inherit' });
const TEXTS = ['the lighthouse lights', ['wi-fi light', 'houses 数据库 the'], 'the the house KT-2019-B'];

const embedder = { id: 'lengths', dimension: 2, embed: async (texts) => texts.map(({ length }) => [length, 1]) };

mkdirSync('build-fuzz/corpus', { recursive: true });
for (const profile of ['text', 'paper']) {
  for (const count of [3, 40]) {
    const folder = 'build-fuzz/seed';
    const index = await openIndex(folder, {
      profile,
      store: false,
      embedder,
      ...(profile === 'paper' && { dimension: 64 }),
    });
    await index.add(Array.from({ length: count }, (_, id) => ({ id, title: 'light', text: TEXTS[id % 3] })));
    await index.close();
    const name = readdirSync(folder).find((file) => file.endsWith('.segment'));
    writeFileSync(`build-fuzz/corpus/${profile}-${count}`, readFileSync(`${folder}/${name}`));
    rmSync(folder, { recursive: true });
  }
}
for (const precision of ['float32', 'sparse']) {
  const isSparse = precision === 'sparse';
  const index = await openVectorIndex('build-fuzz/seed', { dimension: 2, precision, approximate: !isSparse });
  const vectorOf = (id) => (isSparse ? { indices: [id % 2], values: [id] } : [Math.sin(id), Math.cos(id)]);
  await index.add(Array.from({ length: isSparse ? 20 : 260 }, (_, id) => ({ id, vector: vectorOf(id) })));
  await index.close();
  const name = readdirSync('build-fuzz/seed').find((file) => file.endsWith('.segment'));
  copyFileSync(`build-fuzz/seed/${name}`, `build-fuzz/corpus/vectors-${precision}`);
  rmSync('build-fuzz/seed', { recursive: true });
}
for (const format of ['format-1', 'format-2']) {
  for (const name of ['text', 'paper', 'embedded']) {
    const folder = `test/compat/${format}/${name}`;
    for (const file of readdirSync(folder).filter((file) => file.endsWith('.segment')))
      copyFileSync(`${folder}/${file}`, `build-fuzz/corpus/${format}-${file}`);
  }
}
const stored = await openIndex('build-fuzz/seed');
await stored.add(Array.from({ length: 200 }, (_, id) => ({ id, text: `${TEXTS[id % 3]} ${id}`.repeat(8) })));
await stored.close();
const segmentName = readdirSync('build-fuzz/seed').find((file) => file.endsWith('.segment'));
const segment = readFileSync(`build-fuzz/seed/${segmentName}`);
const [start, length] = JSON.parse(/"documents":(\[\d+,\d+\])/.exec(segment.toString('latin1'))[1]);
writeFileSync('build-fuzz/corpus/stored-run', segment.subarray(start, start + length));
rmSync('build-fuzz/seed', { recursive: true });
run('cmake', '-B', 'build-fuzz', '-DNUMEN_FUZZ=ON', `-DCMAKE_CXX_COMPILER=${process.env.CXX ?? 'clang++'}`);
run('cmake', '--build', 'build-fuzz', '--parallel', '2');
run(
  'build-fuzz/numen',
  'build-fuzz/corpus',
  `-max_total_time=${process.argv[2] ?? 600}`,
  '-timeout=20',
  '-artifact_prefix=build-fuzz/',
  '-verbosity=0',
  '-print_final_stats=1',
);
