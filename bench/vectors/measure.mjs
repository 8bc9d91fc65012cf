// One system on one set, in a process of its own: the seconds to build, and the recall and rate at each setting.
import { json } from 'node:stream/consumers';
import { perSecond, seconds, sum, timeEach } from '../timing.mjs';
import { loadSet, rowOf } from './sets.mjs';
import { SYSTEMS } from './systems.mjs';

const [MOST_MILLISECONDS, ENOUGH_RECALL] = [4000, 0.995];

const { set: name, system, truth, folder } = await json(process.stdin);
const set = await loadSet(name);
let built;
const buildSeconds = await seconds(async () => {
  built = await SYSTEMS[system].build(set, folder);
});
const queries = built.prepare ? set.queries.map(built.prepare) : set.queries;
// Stored vectors, spread over the set, warm the code and the pages. No system keeps the answers to a query.
const warmUp = Array.from({ length: 5000 }, (_, at) => rowOf(set.floats, (at * 7919) % set.count));
await timeEach(
  built.prepare ? warmUp.map(built.prepare) : warmUp,
  built.searchAt(built.settings.at(-3)),
  2 * MOST_MILLISECONDS,
);

const points = [];
for (const setting of built.settings) {
  const search = built.searchAt(setting);
  const answers = [];
  const times = await timeEach(queries, async (query) => answers.push(await search(query)), MOST_MILLISECONDS);
  const recall = sum(answers.map((ids, at) => ids.filter((id) => truth[at].includes(id)).length)) / answers.length / 10;
  points.push({ setting, recall, rate: perSecond(times) });
  if (setting !== 'exact' && system !== 'NUMEN' && recall >= ENOUGH_RECALL) break;
}
console.log(JSON.stringify({ buildSeconds, points }));
process.exit();
