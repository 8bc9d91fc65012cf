import { MAX_FIELDS } from '../../analysis/constants.js';
import { invalidOption, NumenError } from '../../errors.js';
import { usableCores } from '../../platform/usable-cores.js';
import { FILTER_TYPES, hasLearnt, isOfText, type Settings } from '../../schema/settings.js';
import { synonymsIn } from '../../schema/synonyms.js';
import { isRecord } from '../../schema/values.js';
import { withFullId } from '../embedder-id.js';
import { byPath, checkChoice, checkInteger, checkName, checkNames, checkOptions, wrongOption } from './checks.js';
import { asFieldsOption, checkIndexFields } from './fields.js';
import { checkProfile, ENCODER_OPTIONS, PROFILES, requireWords } from './profile.js';
import { checkSynonyms } from './synonyms.js';
import { checkEmbeddedSpace, checkOwnSpace } from './vector-space.js';

const ALTERABLE_OPTIONS = ['fields', 'filterable', 'synonyms'];
export const INDEX_OPTIONS = [
  ...ALTERABLE_OPTIONS,
  'idField',
  'store',
  'threads',
  'embedder',
  'approximate',
  ...ENCODER_OPTIONS,
];
export const VECTOR_OPTIONS = ['dimension', 'precision', 'metric', 'approximate', 'filterable', 'engine', 'threads'];

/** The settings that the options ask for, with those of an existing index for what they leave open. */
export type SettingsFor = (existing?: Settings) => Settings;

/** Of an option's JSON in a message. */
const LONGEST_SHOWN = 400;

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
  const { idField, fields, filterable, synonyms, store, dimension } = options;
  if (base.vectors && !base.vectors.embedder)
    throw new NumenError('INDEX_MISMATCH', 'This is an index of vectors: open it with openVectorIndex');
  const settings: Settings = {
    profile: checkProfile(options, base.profile),
    idField: idField === undefined ? base.idField : checkName(idField, 'idField'),
    fields: fields === undefined ? base.fields : checkIndexFields(fields),
    filterable: filterable === undefined ? base.filterable : checkFilterable(filterable),
    synonyms: synonyms === undefined ? base.synonyms : checkSynonyms(synonyms),
    store: store === undefined ? base.store : checkStore(store),
    vectors: checkEmbeddedSpace(options, base.vectors),
  };
  if (settings.profile.name === 'text' && dimension !== undefined) {
    throw invalidOption("dimension is for the profile 'paper': a 'text' index does not fold its hashes");
  }
  if (settings.synonyms !== undefined) requireWords(settings, 'synonyms');
  if (settings.fields?.some((field) => field[2]?.tolerate)) requireWords(settings, "A field's tolerate");
  for (const name of ['fields', 'filterable'] as const) {
    if ((settings[name]?.length ?? 0) > MAX_FIELDS)
      throw new NumenError('LIMIT_EXCEEDED', `${name} names more than ${MAX_FIELDS} fields`);
  }
  return settings;
}

/** The settings that `alter` makes of others. The options are checked now, and then no longer read. */
export function checkAlter(given: unknown, current: Settings): (old: Settings) => Settings {
  const options = checkOptions(given, ALTERABLE_OPTIONS, 'alter');
  const checked = checkSettings(options, current);
  const changes = ALTERABLE_OPTIONS.filter((name) => options[name] !== undefined).map((name) => [
    name,
    checked[name as keyof Settings],
  ]);
  return (old) => ({ ...old, ...Object.fromEntries(changes) });
}

export function checkVectorSettings(options: Record<string, unknown>, existing?: Settings): Settings {
  const base = existing?.vectors;
  if (existing && (!base || base.embedder))
    throw new NumenError('INDEX_MISMATCH', 'This is an index of text: open it with openIndex');
  return {
    ...checkSettings(
      { filterable: options.filterable },
      { ...DEFAULTS, filterable: existing?.filterable ?? [], fields: [], store: false },
    ),
    vectors: checkOwnSpace(options, base),
  };
}

/** Settings in the form of the options that would create them. */
export function asOptions(settings: Settings): Record<string, unknown> {
  const { profile, idField, fields, filterable, synonyms, store, vectors } = settings;
  if (vectors && !vectors.embedder) return { ...vectors, filterable: Object.fromEntries(filterable) };
  return {
    profile: profile.name,
    ...(profile.name === 'paper' && { dimension: profile.dimension }),
    hash: profile.hash,
    ngrams: Object.fromEntries(profile.ngrams),
    idField,
    ...(fields && { fields: asFieldsOption(fields) }),
    filterable: Object.fromEntries(filterable),
    ...(synonyms !== undefined && { synonyms: synonymsIn(synonyms) }),
    store: Array.isArray(store) ? [...store] : store,
    ...(vectors && !hasLearnt(settings) && { embedder: { id: vectors.embedder, dimension: vectors.dimension } }),
    ...(vectors?.approximate && !hasLearnt(settings) && { approximate: true }),
  };
}

/** Each option as a message shows it. Two differ if their texts do. */
function optionTexts({ synonyms, ...settings }: Settings): Record<string, string> {
  const texts = Object.entries(asOptions(settings)).map(([name, value]) => [name, JSON.stringify(value)]);
  return { fields: 'every string', synonyms: synonyms ?? 'none', approximate: 'false', ...Object.fromEntries(texts) };
}

/** From a little before where it differs from the other, and cut short. */
function shortened(text: string, other: string): string {
  if (text.length <= LONGEST_SHOWN) return text;
  let same = 0;
  while (same < text.length && text[same] === other[same]) same++;
  const start = Math.max(0, same - LONGEST_SHOWN / 4);
  return `${start > 0 ? '…' : ''}${text.slice(start, start + LONGEST_SHOWN)}${start + LONGEST_SHOWN < text.length ? '…' : ''}`;
}

/** Throws if the options ask for other settings than an index has. Gives those that its next commit must record. */
export function checkAgreement(settingsFor: SettingsFor, existing: Settings, index: string): Settings {
  const requested = settingsFor(existing);
  const settings = withFullId(existing, requested);
  const [wanted, actual] = [optionTexts(requested), optionTexts(settings)];
  const name = Object.keys(wanted).find((key) => wanted[key] !== actual[key]);
  if (name === undefined) return settings;
  const [asked, found] = [wanted[name], actual[name] ?? 'none'];
  const remedy =
    isOfText(existing) && ALTERABLE_OPTIONS.includes(name)
      ? `To change it, open the index without that option and call alter({ ${name} }), or run numen alter`
      : `To change it, fill a new index in another folder${isOfText(existing) ? `: alter changes only ${ALTERABLE_OPTIONS.join(', ')}` : ''}`;
  throw new NumenError(
    'INDEX_MISMATCH',
    `The option ${name} is ${shortened(asked, found)}, but ${index} has ${shortened(found, asked)}. ${remedy}`,
  );
}

export function checkThreads({ threads }: Record<string, unknown>): number {
  return threads === undefined ? usableCores() : checkInteger(threads, 'threads', 1, 1024);
}

/** Where the cores are the limit anyway, two more batches stand by, so that no core waits for the event loop. */
export function batchesAtOnce(threads: number): number {
  return threads > 1 && threads >= usableCores() ? threads + 2 : threads;
}
