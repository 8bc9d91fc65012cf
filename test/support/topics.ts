import { scrambled } from '../../src/engine/scrambled.js';

const TOPICS = {
  cars: 'engine wheel garage diesel brake gearbox highway bumper',
  cats: 'kitten purring whisker tabby feline mouser catnip claw',
  tea: 'kettle teapot oolong saucer brewing jasmine infusion caddy',
};

/** A lesson that takes a moment. */
export const QUICK = { dimension: 16 };

/** Twenty documents on each topic, each with some of its words. */
export const topicDocuments = () =>
  Object.entries(TOPICS).flatMap(([topic, list], which) =>
    Array.from({ length: 20 }, (_, at) => {
      const words = Array.from(
        { length: 6 },
        (_, place) => list.split(' ')[scrambled(1000 * which + 10 * at + place) % 8],
      );
      return { id: `${topic}/${at}`, topic, text: words.join(' ') };
    }),
  );
