// Builds the addon with cmake-js under ASan and UBSan, with warnings as errors, and runs the engine's tests on it.
import { execFileSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';

const run = (args, env = {}) => execFileSync('npx', args, { stdio: 'inherit', env: { ...process.env, ...env } });
const library = (name) => execFileSync('c++', [`-print-file-name=${name}`], { encoding: 'utf8' }).trim();

run([
  'cmake-js',
  'build',
  '--out=build-sanitized',
  '--CDNUMEN_SANITIZE=ON',
  `--parallel=${availableParallelism()}`,
  '--log-level=warn',
]);
run(
  [
    'vitest',
    'run',
    '--reporter=dot',
    '--project=native',
    '--project=both',
    '--exclude=test/{packaging,docs,cli,integrations,grounding,documents}/**',
    '--exclude=**/{kill,lock,process}.test.ts',
  ],
  {
    NUMEN_ADDON: resolve('build-sanitized/Release/numen.node'),
    // Node itself is not instrumented, so the runtime must load first, with the library whose exceptions it intercepts.
    LD_PRELOAD: `${library('libasan.so')} ${library('libstdc++.so')}`,
    ASAN_OPTIONS: 'detect_leaks=0',
  },
);
