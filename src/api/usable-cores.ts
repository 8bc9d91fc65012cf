import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';

/** Node 20 counts a container's cores without its CPU quota. */
export function usableCores(): number {
  try {
    const [quota, period] = readFileSync('/sys/fs/cgroup/cpu.max', 'latin1').split(' ').map(Number);
    return Math.min(availableParallelism(), Math.ceil(quota / period) || Number.POSITIVE_INFINITY);
  } catch {
    return availableParallelism();
  }
}
