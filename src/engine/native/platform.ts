import { readFileSync } from 'node:fs';

function libc(): string {
  try {
    return readFileSync('/proc/self/maps', 'latin1').includes('/ld-musl-') ? 'musl' : 'glibc';
  } catch {
    return 'glibc';
  }
}

/** The name of this process's folder in `prebuilds`, such as `linux-x64-glibc` or `darwin-arm64`. */
export function platformName(): string {
  return [process.platform, process.arch, ...(process.platform === 'linux' ? [libc()] : [])].join('-');
}
