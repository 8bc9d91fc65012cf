import { expect, it } from 'vitest';
import { createIndex } from '../../src/index.js';
import { topicDocuments } from '../support/topics.js';

it('learns the same model and vectors on both engines', async () => {
  const documents = [...topicDocuments(), { id: 'long', text: 'kitten '.repeat(300) }, { id: 'none', text: '' }];
  const exports = [];
  for (const engine of ['native', 'fallback']) {
    const index = createIndex({ engine });
    await index.add(documents);
    await index.learn({ dimension: 70, pairs: [{ query: 'kettle', id: 'tea/1' }] });
    exports.push(Buffer.from(await index.export()));
  }
  expect(exports[0].equals(exports[1])).toBe(true);
});
