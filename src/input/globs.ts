// `--include` and `--exclude`.
import { isAbsolute, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';

/** A glob is tried on the path within the folder, and on the path as it was typed. One with no slash matches at any depth. */
export function globTest(globs: readonly string[]): (folder: string, path: string) => boolean {
  const patterns = globs.flatMap((given) => {
    const glob = given.replace(/^\.\//, '').replace(/\/$/, '');
    return [glob, `${glob}/**`].map((pattern) => (glob.includes('/') ? pattern : `**/${pattern}`));
  });
  const isMatch = picomatch(patterns.filter(Boolean), { dot: true });
  const [isTyped, hasAbsolute] = [
    picomatch(
      patterns.filter((pattern) => !pattern.startsWith('**/')),
      { dot: true },
    ),
    globs.some(isAbsolute),
  ];
  const slashed = (path: string): string => path.replaceAll(sep, '/');
  return (folder, path) =>
    isMatch(slashed(relative(folder, path))) ||
    isTyped(slashed(relative('.', path))) ||
    (hasAbsolute && isTyped(slashed(resolve(path))));
}
