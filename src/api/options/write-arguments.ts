import { invalidOption, messageOf, NumenError } from '../../errors.js';
import type { Documents } from '../../indexing/document-feed.js';
import { isId } from '../../indexing/document-reader.js';
import type { AddRequest } from '../../indexing/writer.js';
import { absolutePath } from '../../platform/process.js';
import { type Filter, parseWhere } from '../../query/parse/where.js';
import { abortable } from '../../scheduling/abort.js';
import type { Id, Settings } from '../../schema/settings.js';
import { describe, isRecord } from '../../schema/values.js';
import { checkVector } from '../../schema/vector-values.js';
import { type Embedding, textsOf } from '../embedding.js';
import { checkOptions, checkSignal, wrongOption } from './checks.js';

const EVERY_DOCUMENT: Filter = { kind: 'and', filters: [] };

const PLAIN_ADD: AddRequest = { signal: undefined, embed: undefined, onProgress: undefined, replace: undefined };

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** An array is copied, so that the caller may reuse it while the write waits its turn. */
export function checkDocuments(given: unknown): Documents {
  if (Array.isArray(given)) return given.slice();
  return isObject(given) && (Symbol.iterator in given || Symbol.asyncIterator in given)
    ? (given as Documents)
    : [given];
}

function embedded(settings: Settings, embedding: Embedding, signal: AbortSignal | undefined): AddRequest['embed'] {
  if (!settings.vectors?.embedder) return undefined;
  return async (batch) => {
    batch.vectors = await abortable(signal, () => embedding.rowsOf(settings, textsOf(batch), 'document', signal));
  };
}

function precomputed({ vectors: space }: Settings, documents: Documents, vectors: unknown): AddRequest['embed'] {
  if (!space?.embedder) throw invalidOption('vectors is for an index with an embedder');
  if (!Array.isArray(vectors) || !Array.isArray(documents) || vectors.length !== documents.length) {
    throw invalidOption('vectors must be an array as long as the array of documents');
  }
  const rows = Array.from(vectors, (vector, at) =>
    checkVector(
      space,
      vector,
      (problem) => new NumenError('INVALID_DOCUMENT', `The vector at position ${at} ${problem}`),
    ),
  ).values();
  return async (batch) => {
    batch.vectors = batch.ends.map(() => rows.next().value as Uint8Array);
  };
}

export function checkAdd(given: unknown, documents: Documents, settings: Settings, embedding: Embedding): AddRequest {
  if (given === undefined && !settings.vectors?.embedder) return PLAIN_ADD;
  const { signal, onProgress, replace, vectors } = checkOptions(
    given,
    ['signal', 'onProgress', 'replace', 'vectors'],
    'add',
  );
  if (onProgress !== undefined && typeof onProgress !== 'function')
    throw wrongOption('onProgress', 'a function', onProgress);
  if (replace !== undefined && replace !== 'all' && !isRecord(replace))
    throw wrongOption('replace', "'all' or a filter", replace);
  return {
    signal: checkSignal(signal),
    embed:
      vectors === undefined
        ? embedded(settings, embedding, checkSignal(signal))
        : precomputed(settings, documents, vectors),
    onProgress: onProgress as AddRequest['onProgress'],
    replace:
      replace === undefined ? undefined : replace === 'all' ? EVERY_DOCUMENT : parseWhere(replace, settings, 'replace'),
  };
}

export function checkId(id: unknown): Id {
  if (isId(id)) return id;
  throw new NumenError('INVALID_DOCUMENT', `An id is a string or a safe integer, not ${describe(id)}`);
}

export function checkRemoval(given: unknown, settings: Settings): Id[] | Filter {
  if (!isObject(given)) return [checkId(given)];
  if (Symbol.iterator in given) return Array.from(given as Iterable<unknown>, checkId);
  return parseWhere(checkOptions(given, ['where'], 'remove').where, settings);
}

/** The metadata as a reader will find it, in an array, or undefined if there is none. */
export function checkCommit(given: unknown): [unknown] | undefined {
  const { metadata } = checkOptions(given, ['metadata'], 'commit');
  try {
    return metadata === undefined ? undefined : [JSON.parse(JSON.stringify(metadata))];
  } catch (error) {
    throw invalidOption(`metadata must be a JSON value, and ${describe(metadata)} is not: ${messageOf(error)}`);
  }
}

export function checkPath(path: unknown): string {
  const absolute = absolutePath(path);
  if (absolute !== undefined) return absolute;
  throw wrongOption('The path of an index', 'a string or a file URL', path);
}
