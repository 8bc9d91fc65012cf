import { property } from './paths.js';

/** The parts of a value that lie on some dotted paths, in their original places. Array items keep their positions. */
export function project(value: unknown, paths: readonly string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => project(item, paths) ?? null);
  if (typeof value !== 'object' || value === null) return undefined;
  const keys = new Set(
    paths.flatMap((path) => path.split('.').map((_, last, steps) => steps.slice(0, last + 1).join('.'))),
  );
  // Entries, since an assignment to `__proto__` would set the prototype.
  const entries = [...keys].map((key) => {
    const child = property(value, key);
    if (child === undefined || paths.includes(key)) return [key, child];
    return [
      key,
      project(
        child,
        paths.filter((path) => path.startsWith(`${key}.`)).map((path) => path.slice(key.length + 1)),
      ),
    ];
  });
  return Object.fromEntries(entries.filter(([, child]) => child !== undefined));
}
