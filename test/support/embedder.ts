const TOPICS = [
  ['car', 'automobile', 'engine'],
  ['cat', 'kitten', 'purr'],
  ['tea', 'kettle', 'cup'],
];

/** A model small enough to reason about: a dimension for each topic, and one for every other word. */
export function topicEmbedder(overrides = {}) {
  const vectorOf = (text) => {
    const vector = new Float32Array(TOPICS.length + 1);
    for (const word of text.toLowerCase().split(/\s+/)) vector[TOPICS.findIndex((topic) => topic.includes(word)) + 1]++;
    return vector;
  };
  return {
    id: 'topics',
    dimension: TOPICS.length + 1,
    vectorOf,
    embed: async (texts) => texts.map(vectorOf),
    ...overrides,
  };
}
