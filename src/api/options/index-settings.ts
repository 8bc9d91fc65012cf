import { MAX_FIELDS } from '../../analysis/constants.js';
import { invalidOption, NumenError } from '../../errors.js';
import { usableCores } from '../../platform/usable-cores.js';
import { FILTER_TYPES, type Settings } from '../../schema/settings.js';
import { isRecord } from '../../schema/values.js';
import { checkDimension, checkEmbedder } from '../embedding.js';
import { byPath, checkChoice, checkFields, checkInteger, checkName, checkNames, wrongOption } from './checks.js';
import { checkProfile, ENCODER_OPTIONS, PROFILES } from './profile.js';

export const INDEX_OPTIONS = ['fields', 'filterable', 'idField', 'store', 'threads', 'embedder', ...ENCODER_OPTIONS];
export const VECTOR_OPTIONS = ['dimension', 'precision', 'metric', 'filterable', 'engine', 'threads'];

/** The settings that the options ask for, with those of an existing index for what they leave open. */
export type SettingsFor = (existing?: Settings) => Settings;

const DEFAULTS: Settings = { profile: PROFILES.text, idField: 'id', fields: null, filterable: [], store: true };

function checkFilterable(value: unknown): Settings['filterable'] {
  if (!isRecord(value)) throw wrongOption('filterable', 'an object that maps fields to types', value);
  return Object.entries(value)
    .sort(byPath)
    .map(([path, type]) => {
      if (['and', 'or', 'not'].includes(path))
        throw invalidOption(`filterable cannot name "${path}", which where uses itself`);
      return [checkName(path, 'filterable'), checkChoice(type, `filterable.${path}`, FILTER_TYPES)];
    });
}

function checkStore(value: unknown): Settings['store'] {
  if (typeof value === 'boolean') return value;
  if (Array.isArray(value)) return checkNames(value, 'store').sort();
  throw wrongOption('store', 'true, false or a list of fields', value);
}

export function checkSettings(options: Record<string, unknown>, base: Settings = DEFAULTS): Settings {
  const { idField, fields, filterable, store, dimension, embedder } = options;
  if (base.vectors && !base.vectors.embedder)
    throw new NumenError('INDEX_MISMATCH', 'This is an index of vectors: open it with openVectorIndex');
  const settings: Settings = {
    profile: checkProfile(options, base.profile),
    idField: idField === undefined ? base.idField : checkName(idField, 'idField'),
    fields: fields === undefined ? base.fields : checkFields(fields).map(([path, weight]) => [path, weight ?? 1]),
    filterable: filterable === undefined ? base.filterable : checkFilterable(filterable),
    store: store === undefined ? base.store : checkStore(store),
    vectors: embedder === undefined ? base.vectors : checkEmbedder(embedder, base.vectors?.embedder),
  };
  if (settings.profile.name === 'text' && dimension !== undefined) {
    throw invalidOption("dimension is for the profile 'paper': a 'text' index does not fold its hashes");
  }
  for (const name of ['fields', 'filterable'] as const) {
    if ((settings[name]?.length ?? 0) > MAX_FIELDS)
      throw new NumenError('LIMIT_EXCEEDED', `${name} names more than ${MAX_FIELDS} fields`);
  }
  return settings;
}

export function checkVectorSettings(options: Record<string, unknown>, existing?: Settings): Settings {
  const base = existing?.vectors;
  if (existing && (!base || base.embedder))
    throw new NumenError('INDEX_MISMATCH', 'This is an index of text: open it with openIndex');
  const {
    dimension = base?.dimension,
    precision = base?.precision ?? 'float32',
    metric = base?.metric ?? 'cosine',
  } = options;
  return {
    ...checkSettings(
      { filterable: options.filterable },
      { ...DEFAULTS, filterable: existing?.filterable ?? [], fields: [], store: false },
    ),
    vectors: {
      dimension: checkDimension(dimension, 'dimension'),
      precision: checkChoice(precision, 'precision', ['float32', 'int8', 'binary'] as const),
      metric: checkChoice(metric, 'metric', ['cosine', 'dot'] as const),
    },
  };
}

/** Settings in the form of the options that would create them. */
export function asOptions({ profile, idField, fields, filterable, store, vectors }: Settings): Record<string, unknown> {
  if (vectors && !vectors.embedder) return { ...vectors, filterable: Object.fromEntries(filterable) };
  return {
    profile: profile.name,
    ...(profile.name === 'paper' && { dimension: profile.dimension }),
    hash: profile.hash,
    ngrams: Object.fromEntries(profile.ngrams),
    idField,
    ...(fields && { fields: Object.fromEntries(fields) }),
    filterable: Object.fromEntries(filterable),
    store: Array.isArray(store) ? [...store] : store,
    ...(vectors && { embedder: { id: vectors.embedder, dimension: vectors.dimension } }),
  };
}

export function checkAgreement(settingsFor: SettingsFor, existing: Settings, path: string): void {
  const wanted = asOptions(settingsFor(existing));
  const actual = asOptions(existing);
  for (const name of Object.keys(wanted)) {
    const [asked, found] = [
      JSON.stringify(wanted[name]),
      JSON.stringify(actual[name]) ?? (name === 'fields' ? 'every string' : 'none'),
    ];
    if (asked !== found)
      throw new NumenError('INDEX_MISMATCH', `The option ${name} is ${asked}, but the index at ${path} has ${found}`);
  }
}

export function checkThreads({ threads }: Record<string, unknown>): number {
  return threads === undefined ? usableCores() : checkInteger(threads, 'threads', 1, 1024);
}

/** Where the cores are the limit anyway, two more batches stand by, so that no core waits for the event loop. */
export function batchesAtOnce(threads: number): number {
  return threads > 1 && threads >= usableCores() ? threads + 2 : threads;
}
