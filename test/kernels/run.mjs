// Builds the AVX-512 kernel on emulated instructions, and compares it with the scalar one. It needs g++ and SIMDe.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';

const SOURCES = ['avx512/avx512', 'scalar/products', 'scalar/codes'].map((name) => `native/kernels/${name}.cc`);
const FLAGS = [
  '-std=c++20',
  '-O1',
  '-fwrapv',
  '-ffp-contract=off',
  '-fsanitize=address',
  '-Wno-psabi',
  '-DNUMEN_EMULATED',
];

mkdirSync('build-kernels', { recursive: true });
const run = (command, ...args) => execFileSync(command, args, { stdio: 'inherit' });
run(
  'g++',
  ...FLAGS,
  '-Itest/kernels/emulated',
  '-Inative',
  ...SOURCES,
  'test/kernels/compare.cc',
  '-o',
  'build-kernels/compare',
);
run('build-kernels/compare');
