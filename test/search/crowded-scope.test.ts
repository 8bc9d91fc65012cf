import fc from 'fast-check';
import { expect, it } from 'vitest';
import { found, indexOf, seeded } from '../support/index.js';

/** They complete, hold and misspell one another, so that their counts decide what matches. */
const WORDS = 'hard hardy hardening diehard fork forklift pitchfork parser parsec parsers parsecs kernel kernal'.split(
  ' ',
);
const counts = (...choices) =>
  fc.array(fc.constantFrom(...choices), { minLength: WORDS.length, maxLength: WORDS.length });
const documentsOf = (tenant, numbers) =>
  WORDS.flatMap((text, at) =>
    Array.from({ length: numbers[at] }, (_, copy) => ({ id: `${tenant}/${text}/${copy}`, tenant, text })),
  );

it("finds what an index of only its documents would, however common a word is among others'", async () => {
  const property = fc.asyncProperty(counts(0, 1, 1, 3, 12, 45), counts(0, 0, 70, 200), async (inside, outside) => {
    const options = { fields: ['text'], filterable: { tenant: 'keyword' } };
    const own = await indexOf(documentsOf('a', inside), options);
    const whole = await indexOf([...documentsOf('a', inside), ...documentsOf('b', outside)], options);
    for (const word of WORDS)
      for (const prefix of [false, true]) {
        const hitsIn = async (index) => (await found(index, word, { prefix, limit: 1000 })).sort();
        expect(await hitsIn(whole.scope({ tenant: 'a' })), `${word} ${prefix}`).toEqual(await hitsIn(own));
      }
  });
  await fc.assert(property, seeded(12));
});
