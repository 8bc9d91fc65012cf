import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { posix } from 'node:path';

type ReadText = (path: string) => string;

function textOrEmpty(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** The kernel writes a space in a mount's path as `\040`. */
function unescapePath(path: string): string {
  return path.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)));
}

/** The path of this process's group, from lines of `ID:CONTROLLERS:PATH`. Version 2 names no controller. */
function groupOf(controller: string, groups: string): string | undefined {
  const lines = [...groups.matchAll(/^\d+:([^:]*):(.*)$/gm)];
  return lines.find(([, controllers]) => controllers.split(',').includes(controller))?.[2];
}

/** The folders of a group and of its parents, as far up as a mount shows them. `root` is the group at the mount. */
function foldersOf(group: string, root: string, mountPoint: string): string[] {
  const names = posix.relative(root, group).split('/').filter(Boolean);
  if (names[0] === '..') return [mountPoint];
  return [mountPoint, ...names.map((_, last) => posix.join(mountPoint, ...names.slice(0, last + 1)))];
}

/** In cores. No limit is written as `max` by version 2, and as -1 by version 1. */
function quotaIn(folder: string, isVersion2: boolean, read: ReadText): number {
  const [quota, period] = isVersion2
    ? read(`${folder}/cpu.max`).split(' ')
    : [read(`${folder}/cpu.cfs_quota_us`), read(`${folder}/cpu.cfs_period_us`)];
  const cores = Number(quota) / Number(period);
  return cores > 0 ? cores : Number.POSITIVE_INFINITY;
}

/** The tightest CPU quota of this process's control groups and their parents, in cores, or Infinity. */
export function cpuQuota(read: ReadText = textOrEmpty): number {
  const groups = read('/proc/self/cgroup');
  const mounts = read('/proc/self/mountinfo').matchAll(/^(?:\S+ ){3}(\S+) (\S+) .* - (cgroup2?) \S* (\S+)$/gm);
  const quotas = [...mounts].flatMap(([, root, mountPoint, type, options]) => {
    const isVersion2 = type === 'cgroup2';
    if (!isVersion2 && !options.split(',').includes('cpu')) return [];
    const group = groupOf(isVersion2 ? '' : 'cpu', groups) ?? '/';
    const folders = foldersOf(group, unescapePath(root), unescapePath(mountPoint));
    return folders.map((folder) => quotaIn(folder, isVersion2, read));
  });
  return Math.min(...quotas);
}

/** Node 20 counts a container's cores without its CPU quota. */
export function usableCores(): number {
  return Math.min(availableParallelism(), Math.ceil(cpuQuota()));
}
