// The build replaces this file by one that holds the text itself, so that a program's own bundle needs no second file.
import { readFileSync } from 'node:fs';

/** The bundle of worker.ts. */
export const WORKER_SOURCE: string = readFileSync(new URL('../../../dist/model-worker.cjs', import.meta.url), 'utf8');
