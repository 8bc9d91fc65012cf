import { basename, extname } from 'node:path';

const plainName = (path: string): string => basename(path).replace(/\.gz$/i, '');
/** In lower case, and before any `.gz`. */
export const endingOf = (path: string): string => extname(plainName(path)).toLowerCase();
/** With no folder and no ending. */
export const bareName = (path: string): string => basename(plainName(path), extname(plainName(path)));

export const FORMATS = ['jsonl', 'json', 'csv', 'tsv', 'text', 'markdown'] as const;
export type Format = (typeof FORMATS)[number];
