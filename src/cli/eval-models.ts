import { type Command, Option } from 'commander';
import type { EvaluateOptions } from '../evaluation/index.js';
import type { Embedder, Reranker } from '../index.js';
import { loadCrossEncoder, loadLateInteraction } from '../integrations/neural.js';
import { integerFrom, listOf, oneOf } from './arguments.js';
import { type EmbedderFlags, embedderOptionsOf, loadChosen, withEmbedderFlags } from './embedder-flags.js';

const MODES = ['lexical', 'semantic', 'hybrid'] as const;

export interface ModelFlags extends EmbedderFlags {
  mode?: (typeof MODES)[number][];
  learn?: boolean;
  crossEncoder?: string;
  lateInteraction?: string;
  rerankDepth: number;
}

/** One way to rank, by name. */
export interface Variant {
  mode?: (typeof MODES)[number];
  reranker?: string;
}

/** Each system has an index of its own, and the documents need embedding only once. */
function remembering(embedder: Embedder): Embedder {
  const known = new Map<string, ArrayLike<number>>();
  return {
    ...embedder,
    async embed(texts, options) {
      if (options.as === 'query') return embedder.embed(texts, options);
      const missing = texts.filter((text) => !known.has(text));
      for (const [at, vector] of (await embedder.embed(missing, options)).entries()) known.set(missing[at], vector);
      return texts.map((text) => known.get(text) as ArrayLike<number>);
    },
  };
}

/** Each mode, and then the last mode under each reranker. */
export async function loadModels(
  flags: ModelFlags,
  command: Command,
): Promise<{ variants: Variant[]; optionsFor(variant: Variant): EvaluateOptions }> {
  const { queryPrefix, documentPrefix, maxTokens, rerankDepth: depth } = flags;
  const hasVectors = Boolean(flags.embedder || flags.learn);
  if (!hasVectors && flags.mode?.some((mode) => mode !== 'lexical'))
    command.error('--mode needs --embedder or --learn');
  const shared = { queryPrefix, documentPrefix, maxTokens };
  const choice = flags.embedder ? embedderOptionsOf(flags, {}) : undefined;
  const embedder = choice ? remembering(await loadChosen(choice)) : undefined;
  const rerankers: Record<string, Reranker> = {};
  if (flags.crossEncoder)
    rerankers['+ cross-encoder'] = await loadCrossEncoder({ model: flags.crossEncoder, maxTokens });
  if (flags.lateInteraction)
    rerankers['+ late interaction'] = await loadLateInteraction({ ...shared, model: flags.lateInteraction });
  const modes = flags.mode ?? (hasVectors ? MODES : [undefined]);
  return {
    variants: [
      ...modes.map((mode) => ({ mode })),
      ...Object.keys(rerankers).map((reranker) => ({ mode: modes.at(-1), reranker })),
    ],
    optionsFor: ({ mode = 'lexical', reranker }) => ({
      embedder: mode === 'lexical' ? undefined : embedder,
      learn: mode === 'lexical' ? undefined : flags.learn,
      rerank: reranker ? { reranker: rerankers[reranker], depth } : undefined,
    }),
  };
}

export function defineModelFlags(command: Command): Command {
  return withEmbedderFlags(command, 'a bi-encoder, by hub name or folder')
    .addOption(new Option('--learn', 'learn an embedder from the documents, with no labels').conflicts('embedder'))
    .option(
      '--mode <list>',
      'lexical, semantic or hybrid (default: all three, with --embedder or --learn)',
      listOf(oneOf(MODES)),
    )
    .option('--cross-encoder <model>', 'also rerank the last mode with this model')
    .option('--late-interaction <model>', 'also rerank the last mode by MaxSim, with this model')
    .option('--rerank-depth <number>', 'hits to rerank', integerFrom(1), 20);
}
