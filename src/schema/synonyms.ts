/** Words or phrases that stand for each other, or one that also finds some others. */
export type Synonym = readonly string[] | { readonly from: string; readonly to: readonly string[] };

export const synonymsIn = (json: string | undefined): Synonym[] => (json === undefined ? [] : JSON.parse(json));
