/**
 * An empty list, to share. A literal `[]` is one of small integers to V8, and a function that has been compiled for lists of
 * objects is thrown away when it meets that.
 */
export const NONE = [undefined].slice(1) as readonly unknown[] as readonly never[];
