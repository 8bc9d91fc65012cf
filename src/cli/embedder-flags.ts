// The flags that name an embedder, and loading the one that an index was made with.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { isRecordedAs } from '../api/embedder-id.js';
import { embedderFor } from '../api/embedding.js';
import { invalidOption } from '../errors.js';
import { type Embedder, openIndex } from '../index.js';
import { POOLINGS } from '../integrations/models/pooling.js';
import type { EmbedderOptions, ModelEmbedder } from '../integrations/neural.js';
import { integerFrom } from './arguments.js';
import { hasIndex } from './first-run.js';
import { type IndexNotes, notesOf } from './index-notes.js';

export interface EmbedderFlags
  extends Pick<EmbedderOptions, 'pooling' | 'queryPrefix' | 'documentPrefix' | 'maxTokens'> {
  embedder?: string;
  static?: boolean;
}

/** How to load an index's embedder. */
export type EmbedderChoice = EmbedderOptions & Pick<EmbedderFlags, 'static'>;

export async function loadChosen({ static: isStatic, ...options }: EmbedderChoice): Promise<ModelEmbedder> {
  const { loadEmbedder, loadStaticEmbedder } = await import('../integrations/neural.js');
  return (isStatic ? loadStaticEmbedder : loadEmbedder)(options);
}

export function withEmbedderFlags(command: Command, help: string): Command {
  return command
    .option('--embedder <model>', help)
    .option('--static', 'the embedder is a static model, such as one of model2vec, which needs no runtime')
    .addOption(
      new Option('--pooling <name>', "the embedder's pooling, in place of the index's or the model's own").choices(
        POOLINGS,
      ),
    )
    .option('--query-prefix <text>', 'put in front of each query')
    .option('--document-prefix <text>', 'put in front of each document')
    .option('--max-tokens <number>', 'where a model cuts a text (default: 512)', integerFrom(8));
}

export async function notesAt(folder: string): Promise<IndexNotes> {
  if (!hasIndex(folder)) return {};
  await using index = await openIndex(folder, { readOnly: true });
  return notesOf(index);
}

/** What the flags say, over what the index remembers. Undefined if neither names a model. */
export function embedderOptionsOf(flags: EmbedderFlags, { embedder: known }: IndexNotes): EmbedderChoice | undefined {
  const { embedder, pooling, queryPrefix, documentPrefix, maxTokens } = flags;
  const given = JSON.parse(JSON.stringify({ static: flags.static, pooling, queryPrefix, documentPrefix, maxTokens }));
  const model = embedder === undefined ? known?.model : existsSync(embedder) ? resolve(embedder) : embedder;
  if (model !== undefined) return { ...known, ...given, model };
  if (Object.keys(given).length > 0)
    throw invalidOption('--static, --pooling, --max-tokens and the prefixes need --embedder');
  return undefined;
}

/** For a command that may turn out to need no vector. It has the id that the index records, until it is loaded. */
export async function lazyEmbedderAt(folder: string, flags: EmbedderFlags): Promise<Embedder | undefined> {
  await using index = await openIndex(folder, { readOnly: true });
  const options = embedderOptionsOf(flags, notesOf(index));
  const recorded = index.info().options.embedder;
  if (!options || !recorded || flags.embedder !== undefined) return options && loadChosen(options);
  let loading: Promise<ModelEmbedder> | undefined;
  return {
    ...recorded,
    async embed(texts, how) {
      loading ??= loadChosen(options);
      const loaded = embedderFor(await loading, recorded.id);
      if (!isRecordedAs(loaded.id, recorded.id))
        throw invalidOption(`The index has the embedder "${recorded.id}", not "${loaded.id}"`);
      return loaded.embed(texts, how);
    },
  };
}
