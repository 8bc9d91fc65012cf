import { invalidOption, messageOf, NumenError } from '../../errors.js';
import type { Documents, FeedOptions } from '../../indexing/document-feed.js';
import type { AddRequest, LoadRequest } from '../../indexing/requests.js';
import { type Filter, parseWhere } from '../../query/parse/where.js';
import { abortable } from '../../scheduling/abort.js';
import { modelTextsOf } from '../../schema/model-text.js';
import type { Id, Settings } from '../../schema/settings.js';
import { hasLearnt, isId } from '../../schema/settings.js';
import { describe, isRecord } from '../../schema/values.js';
import { checkVector } from '../../schema/vector-values.js';
import type { Embedding } from '../embedding.js';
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

const needsEmbedder = (settings: Settings): boolean => settings.vectors?.embedder !== undefined && !hasLearnt(settings);

function embedded(settings: Settings, embedding: Embedding, signal: AbortSignal | undefined): AddRequest['embed'] {
  if (!needsEmbedder(settings)) return undefined;
  return async (batch, onAnswer) => {
    const texts = modelTextsOf(batch);
    const wanted = texts.filter((_, at) => !batch.vectors[at]);
    const rows = (
      await abortable(signal, () => embedding.rowsOf(settings, wanted, 'document', signal, onAnswer))
    ).values();
    batch.vectors = texts.map((_, at) => batch.vectors[at] ?? rows.next().value);
  };
}

function precomputed(settings: Settings, documents: Documents, vectors: unknown): AddRequest['embed'] {
  const space = settings.vectors;
  if (!space || !needsEmbedder(settings))
    throw invalidOption('vectors is for an index that was created with an embedder');
  if (!Array.isArray(vectors) || !Array.isArray(documents) || vectors.length !== documents.length) {
    throw invalidOption('vectors must be an array as long as the array of documents');
  }
  const rows = Array.from(vectors, (vector, at) =>
    checkVector(space, vector, (problem) =>
      Object.assign(new NumenError('INVALID_DOCUMENT', `The vector at position ${at} ${problem}`), { position: at }),
    ),
  ).values();
  return async (batch) => {
    batch.vectors = batch.ends.map(() => rows.next().value as Uint8Array);
  };
}

/** The options of a long call, such as `upgrade`. */
export function checkFeed(given: unknown, call: string): FeedOptions {
  const { signal, onProgress } = checkOptions(given, ['signal', 'onProgress'], call);
  if (onProgress !== undefined && typeof onProgress !== 'function')
    throw wrongOption('onProgress', 'a function', onProgress);
  return { signal: checkSignal(signal), onProgress: onProgress as FeedOptions['onProgress'] };
}

/** The same, for a call that may have to embed. */
export function checkLoad(given: unknown, call: string, settings: Settings, embedding: Embedding): LoadRequest {
  const { signal, onProgress } = checkFeed(given, call);
  return { signal, onProgress, embed: embedded(settings, embedding, signal), concurrency: embedding.concurrency };
}

export function checkAdd(given: unknown, documents: Documents, settings: Settings, embedding: Embedding): AddRequest {
  if (given === undefined && !needsEmbedder(settings)) return PLAIN_ADD;
  const { signal, onProgress, replace, vectors } = checkOptions(
    given,
    ['signal', 'onProgress', 'replace', 'vectors'],
    'add',
  );
  const request = checkLoad({ signal, onProgress }, 'add', settings, embedding);
  if (replace !== undefined && replace !== 'all' && !isRecord(replace))
    throw wrongOption('replace', "'all' or a filter", replace);
  return {
    ...request,
    ...(vectors !== undefined && { embed: precomputed(settings, documents, vectors) }),
    replace:
      replace === undefined ? undefined : replace === 'all' ? EVERY_DOCUMENT : parseWhere(replace, settings, 'replace'),
  };
}

export function checkUpdate(given: unknown, settings: Settings, embedding: Embedding): LoadRequest {
  if (settings.store === true) return checkLoad(given, 'update', settings, embedding);
  throw invalidOption(
    `update needs whole stored documents, and this index stores ${settings.store ? 'only some fields' : 'none'}. Replace each document with add`,
  );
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
