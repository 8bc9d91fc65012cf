import { Reach } from '../analysis/constants.js';
import type { WordModel } from '../engine/word-model.js';
import { fromByteString } from '../platform/bytes.js';
import { Round } from '../query/words/probes.js';
import { runPaced } from '../scheduling/pacing.js';
import { whenBuilt } from '../storage/segment.js';
import type { Snapshot } from '../storage/snapshot.js';

const WORDS_PER_LOOKUP = 1024;

/** A snapshot's model, less the words that no live document has. It is the same object if there are none. */
export async function heldModel(snapshot: Snapshot): Promise<WordModel | undefined> {
  const { model } = snapshot.engine;
  if (!model) return undefined;
  await whenBuilt(snapshot.segments);
  await snapshot.listWords();
  const fields = snapshot.fields.map((_, field) => ({ field, weight: 1 }));
  const held: number[] = [];
  for (let first = 0; first < model.rows.length; first += WORDS_PER_LOOKUP) {
    const round = new Round();
    for (let at = first; at < Math.min(model.rows.length, first + WORDS_PER_LOOKUP); at++)
      round.first(fromByteString(model.wordAt(at)), Reach.exact);
    const answers = await snapshot.searcher.lookUp(round, { fields, isEveryField: true, masks: null });
    for (const probe of round.probes.keys())
      if (answers.firstRow(probe) < answers.endRow(probe)) held.push(first + probe);
  }
  return held.length === model.rows.length ? model : runPaced(model.keeping(held));
}
