// What MiniSearch and Orama have in common. Their options are the best that were tried on a sample of the queries.
import { readFileSync } from 'node:fs';

/** Far above NUMEN's weight of 3, which leaves MiniSearch five points lower on Debian's names. */
export const NAME_BOOST = { name: 20 };

/** A factor for the score. It is 1 for a popularity of 0. */
export const popularityLift = ({ popularity }) => Math.log(Math.E + popularity);

export const installedVersion = (name) =>
  JSON.parse(readFileSync(new URL(`../../node_modules/${name}/package.json`, import.meta.url), 'utf8')).version;
