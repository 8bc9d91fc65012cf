// A query as a name, in the cluster's query language.
import { LEAST_EDITED, Letters, type NameKey } from '../../analysis/name-match.js';
import { LENGTH_OFFSET, MAX_NAME_WORDS } from '../../engine/format.js';
import type { Json } from './cluster.js';
import { wordEndsOf } from './layout.js';
import { editedStart, plainStart, startingWith } from './start-patterns.js';

export interface SearchedField {
  readonly number: number;
  readonly name: string;
  readonly weight: number;
}

/** The twin of `nameWorth` in analysis/name-match.ts, over the values that `nameValueOf` gives. */
const NAME_SCRIPT = `
boolean isEditable(String text, int at) {
  if (at >= text.length()) return false;
  int unit = (int) text.charAt(at);
  return unit > 0x40 && unit < 0x2000 && unit != 0x7e;
}
double worthOf(Map key, String ends, int length, boolean isRespaced) {
  double level;
  if (length == ends.length()) level = isRespaced ? key.respacedWhole : key.whole;
  else {
    level = ends.startsWith('1', length - 1) ? key.start : key.unfinished;
    if (isRespaced) level *= key.respacedShare;
  }
  return level * (1 + (double) key.coverageShare * length / ends.length());
}
double resume(Map key, String name, String ends, int typedFrom, int nameFrom) {
  String rest = key.letters.substring(typedFrom);
  int length = nameFrom + rest.length();
  if (length < Math.min(${LEAST_EDITED}, name.length()) || !name.startsWith(rest, nameFrom)) return 0;
  return worthOf(key, ends, length, false);
}
double nameWorth(Map key, String name, String ends) {
  String typed = key.letters;
  double best = name.startsWith(typed) ? worthOf(key, ends, typed.length(), !ends.startsWith(key.innerEnds)) : 0;
  if (best > 0 || !key.allowsEdit) return best;
  int same = 0;
  while (same < typed.length() && same < name.length() && typed.charAt(same) == name.charAt(same)) same++;
  boolean typedIsLetter = isEditable(typed, same);
  boolean nameIsLetter = isEditable(name, same);
  if (typedIsLetter) best = resume(key, name, ends, same + 1, same);
  if (nameIsLetter) best = Math.max(best, resume(key, name, ends, same, same + 1));
  if (!typedIsLetter || !nameIsLetter) return best;
  best = Math.max(best, resume(key, name, ends, same + 1, same + 1));
  boolean isSwap = same + 1 < typed.length() && same + 1 < name.length()
    && typed.charAt(same) == name.charAt(same + 1) && typed.charAt(same + 1) == name.charAt(same);
  return isSwap ? Math.max(best, resume(key, name, ends, same + 2, same + 2)) : best;
}
double best = 0;
for (String value : doc[params.field]) {
  int bar = value.lastIndexOf('|');
  for (Map key : params.keys) best = Math.max(best, nameWorth(key, value.substring(0, bar), value.substring(bar + 1)));
}`;
const SCORE_SCRIPT = `${NAME_SCRIPT} return best * params.weight;`;
const MATCH_SCRIPT = `${NAME_SCRIPT} return best > 0;`;

/** A word's score in an `order` field is that field's scale, which gives its number of words. */
const FIRST_WORDS_SCRIPT = `
long length = Math.round(Math.pow(_score, -4)) - ${LENGTH_OFFSET};
if (length > ${MAX_NAME_WORDS}) return 0;
double level = length == params.words ? params.key.whole : params.key.start;
return params.weight * level * (1 + (double) params.key.coverageShare * params.words / length);`;

/** For each field, a query that matches the documents with such a name. */
export interface NameQueries {
  matching(keys: readonly NameKey[]): Json[];
  scoring(keys: readonly NameKey[]): Json[];
}

/** The fields in which any key counts, each with those keys. */
function keysByField(fields: readonly SearchedField[], keys: readonly NameKey[]): [SearchedField, NameKey[]][] {
  return fields
    .map((field): [SearchedField, NameKey[]] => [
      field,
      keys.filter((key) => key.fields?.includes(field.number) ?? true),
    ])
    .filter(([, own]) => own.length > 0);
}

/** The terms of a field give the candidates, and a script compares each with the keys. */
class StoredNames implements NameQueries {
  constructor(private readonly fields: readonly SearchedField[]) {}

  matching(keys: readonly NameKey[]): Json[] {
    return keysByField(this.fields, keys).map(([field, own]) => this.holders(field, own));
  }

  scoring(keys: readonly NameKey[]): Json[] {
    return keysByField(this.fields, keys).map(([field, own]) => ({
      script_score: {
        query: this.holders(field, own),
        script: { source: SCORE_SCRIPT, params: paramsOf(field, own) },
      },
    }));
  }

  private holders(field: SearchedField, keys: readonly NameKey[]): Json {
    const params = paramsOf(field, keys);
    const starts = params.keys.map(({ allowsEdit, letters }) => (allowsEdit ? editedStart : plainStart)(letters));
    return {
      bool: { filter: [startingWith(params.field, starts), { script: { script: { source: MATCH_SCRIPT, params } } }] },
    };
  }
}

function paramsOf(
  { name, weight }: SearchedField,
  keys: readonly NameKey[],
): { field: string; weight: number; keys: (NameKey & { letters: string; innerEnds: string })[] } {
  const withLetters = keys.map((key) => {
    const letters = new Letters(key.text.split(' '));
    return { ...key, letters: letters.text, innerEnds: wordEndsOf(letters).slice(0, -1) };
  });
  return { field: `name.${name}`, weight, keys: withLetters };
}

/** Layout 1 keeps no names. Its positions still tell which fields start with the typed words, or hold only those. */
class FirstWords implements NameQueries {
  constructor(private readonly fields: readonly SearchedField[]) {}

  /** Such a document matches by its words already. */
  matching(): Json[] {
    return [];
  }

  scoring(keys: readonly NameKey[]): Json[] {
    return keysByField(this.fields, keys).map(([{ name, weight }, [key]]) => {
      const words = key.text.split(' ');
      const field = `order.${name}`;
      const clauses = words.map((word) => ({ span_term: { [field]: word } }));
      const match = clauses.length > 1 ? { span_near: { clauses, slop: 0, in_order: true } } : clauses[0];
      return {
        script_score: {
          query: {
            bool: { must: [{ term: { [field]: words[0] } }], filter: [{ span_first: { match, end: words.length } }] },
          },
          script: { source: FIRST_WORDS_SCRIPT, params: { key, weight, words: words.length } },
        },
      };
    });
  }
}

export const nameQueriesOf = (layout: number, fields: readonly SearchedField[]): NameQueries =>
  layout === 1 ? new FirstWords(fields) : new StoredNames(fields);
