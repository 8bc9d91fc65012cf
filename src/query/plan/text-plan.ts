import type { NameKey } from '../../analysis/name-match.js';
import { hashId } from '../../storage/records/id-table.js';
import type { KeptWeight } from '../cursor.js';
import type { SearchRequest } from '../request.js';
import { nameKeysOf, nameUnitOf } from './name-keys.js';
import { type Part, partsOf } from './parts.js';
import type { Vocabulary } from './vocabulary.js';
import type { WordGraph } from './word-graph.js';

const NAME_UNIT = -1;

/** What one text of a query earns in one group of fields, which all have the same rules. */
export class TextPlan {
  readonly parts: readonly Part[];
  readonly names: readonly NameKey[];
  /** The plan whose words keep a hybrid hit under `minSimilarity`. */
  evidence: TextPlan = this;
  private readonly nameUnit: number;
  private textKey: number | undefined = undefined;

  /** `scale` is the weight that the text gives its fields, over that which they have in the whole query. */
  constructor(
    readonly graph: WordGraph,
    readonly request: SearchRequest,
    { documentCount }: Vocabulary,
    readonly scale = 1,
  ) {
    const parts = partsOf(graph, request.fields, documentCount);
    this.parts = parts;
    this.nameUnit = nameUnitOf(graph, parts, documentCount) * scale;
    const kept = request.paging?.after?.weights;
    if (kept || scale !== 1) {
      const byKey = new Map(kept?.map((entry) => [entry[0], entry]));
      this.nameUnit = byKey.get(this.keyOf(NAME_UNIT))?.[1] ?? this.nameUnit;
      this.parts = parts.map(({ edge, match, weight: own, phrase, bonus: ownBonus, isSilent }, at) => {
        const [, weight = own * scale, bonus = ownBonus * scale] = byKey.get(this.keyOf(at)) ?? [];
        return { edge, match, weight, phrase, bonus: phrase.length > 1 ? bonus : 0, isSilent };
      });
    }
    this.names = nameKeysOf(graph, request, this.nameUnit);
  }

  /** All that a write can change of an unchanged document's score. */
  weights(): KeptWeight[] {
    const ofParts = this.parts.map(({ weight, bonus }, at): KeptWeight => [this.keyOf(at), weight, bonus]);
    return [[this.keyOf(NAME_UNIT), this.nameUnit, 0], ...ofParts];
  }

  /** It finds the same part in a later plan, which may have other edges. */
  private keyOf(at: number): number {
    const { edge, match } = this.parts[at] ?? {};
    const part = edge
      ? [edge.from, edge.to, edge.seeking, edge.kind, edge.share, edge.words.map(({ text }) => text)]
      : at;
    const { fieldNumbers, tolerate, prefix } = this.request;
    const { text, phrases } = this.graph.parsed;
    this.textKey ??= hashId(JSON.stringify([text, phrases.length, fieldNumbers, tolerate, prefix, this.scale]));
    return hashId(JSON.stringify([this.textKey, part, match?.meant]));
  }
}
