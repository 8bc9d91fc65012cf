import { readFileSync } from 'node:fs';

function libc(): string {
  try {
    // musl's file has another name on each distribution, so this looks for glibc's.
    return /\/libc(\.so\.6|-2\.)/.test(readFileSync('/proc/self/maps', 'latin1')) ? 'glibc' : 'musl';
  } catch {
    return 'glibc';
  }
}

/** The name of this process's folder in `prebuilds`, such as `linux-x64-glibc` or `darwin-arm64`. */
export function platformName(): string {
  return [process.platform, process.arch, ...(process.platform === 'linux' ? [libc()] : [])].join('-');
}
