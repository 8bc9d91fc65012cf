// What the benchmark builds for itself, once, in .cache: the release, and the Rust peers.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ROOT } from '../scripts/addon.mjs';
import { Failure } from './pinned.mjs';
import { CACHE } from './workloads.mjs';

export const RELEASE = 'aa817c9';
const TO_STDERR = ['ignore', 2, 2];

/** A built checkout of a commit, from this repository's history. */
export function buildCommit(name) {
  const commit = execFileSync('git', ['rev-parse', '--short', name], { cwd: ROOT, encoding: 'utf8' }).trim();
  const checkout = join(CACHE, `commit-${commit}`);
  if (existsSync(checkout)) return checkout;
  console.error(`Building ${commit}`);
  const cwd = `${checkout}.partial`;
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd, { recursive: true });
  const archive = execFileSync('git', ['archive', commit], { cwd: ROOT, maxBuffer: 2 ** 30 });
  execFileSync('tar', ['-x'], { cwd, input: archive });
  execFileSync(process.execPath, ['scripts/build.mjs', '--require-native'], { cwd, stdio: TO_STDERR });
  renameSync(cwd, checkout);
  return checkout;
}

const rustPrograms = new Map();

/** The path of a program of peers/rust. Each is behind a feature of its name, so one can fail to build alone. */
export function buildRustPeer(name) {
  const target = join(CACHE, 'cargo');
  if (!rustPrograms.has(name)) {
    const cwd = fileURLToPath(new URL('peers/rust', import.meta.url));
    const flags = ['--release', '--locked', '--target-dir', target, '--features', name, '--bin', name];
    rustPrograms.set(name, spawnSync('cargo', ['build', ...flags], { cwd, stdio: TO_STDERR }));
  }
  const { error, status } = rustPrograms.get(name);
  if (status !== 0) throw new Failure(error ? 'needs cargo' : 'did not build');
  return join(target, 'release', name);
}
