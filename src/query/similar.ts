// A search by a document in place of a query.
import { NumenError } from '../errors.js';
import type { Id } from '../schema/settings.js';
import { describe } from '../schema/values.js';
import type { EngineCalls } from './execute/engine-calls.js';
import { SegmentExecutor } from './execute/segment-executor.js';
import { bothFilters } from './parse/where.js';
import { TellingWords } from './plan/telling-words.js';
import type { SearchRequest } from './request.js';
import type { SearchResult } from './results.js';
import { Search } from './search.js';
import type { Work } from './work.js';

export function* findSimilar(engine: EngineCalls, id: Id, given: SearchRequest): Work<SearchResult<unknown>> {
  const { snapshot } = engine;
  const [address] = yield* snapshot.addressesOf([id]);
  if (address < 0) throw new NumenError('INVALID_QUERY', `There is no document with the id ${describe(id)}`);
  const own = given.mode === 'lexical' ? undefined : snapshot.vectorAt(address);
  // A document with no word that a learnt model knows has only zeros, and goes by its words.
  const isBlank =
    snapshot.engine.model && own?.subarray(0, snapshot.engine.model.dimension).every((value) => value === 0);
  const request: SearchRequest = {
    ...given,
    filter: bothFilters(given.filter, { kind: 'not', filter: { kind: 'id', ids: [id] } } as const),
    vector: isBlank ? undefined : own,
  };
  const executor = new SegmentExecutor(engine, request);
  const words = yield* TellingWords.ofDocument(snapshot.searcher.wordsAt(address, request.fields), snapshot.settings);
  yield* executor.lookUp(words, request);
  return yield* new Search(executor, request).run(words.query, undefined, { similar: id });
}
