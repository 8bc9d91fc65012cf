import type { Steps } from '../../scheduling/pacing.js';
import type { Query } from '../parse/query-tree.js';
import type { SearchRequest } from '../request.js';
import { planPaper } from './paper-plan.js';
import type { Plan } from './plan.js';
import { listing, wordless } from './plan.js';
import { planText } from './text-plan.js';
import type { Vocabulary } from './vocabulary.js';

export function* planQuery(query: Query, request: SearchRequest, vocabulary: Vocabulary): Steps<Plan> {
  switch (query.kind) {
    case 'blank':
      return listing(query);
    case 'meaning':
      return wordless(query, request);
    case 'grams':
      return planPaper(query, request, vocabulary);
    case 'words':
      return yield* planText(query, request, vocabulary);
  }
}
