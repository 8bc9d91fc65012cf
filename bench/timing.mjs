import { createReadStream, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

/** Code is warmed on another, small index, with other queries: the compiler has run, and the real index is untouched. */
export const WARM_UP = { documents: 2000, queries: 3000, milliseconds: 1000 };

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
export const median = (values) =>
  (percentile(values, 0.5) -
    percentile(
      values.map((value) => -value),
      0.5,
    )) /
  2;

export async function seconds(action) {
  const start = performance.now();
  await action();
  return (performance.now() - start) / 1000;
}

/** Asks each query once, or as many as fit in `most` milliseconds, and gives the milliseconds of each. */
export async function timeEach(queries, search, most = 5000) {
  const times = [];
  const deadline = performance.now() + most;
  for (let now = performance.now(); times.length < queries.length && now < deadline; ) {
    const start = now;
    const answer = search(queries[times.length]);
    if (answer instanceof Promise) await answer;
    now = performance.now();
    times.push(now - start);
  }
  return times;
}

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const perSecond = (times) => (times.length * 1000) / sum(times);

export function folderBytes(folder) {
  const files = readdirSync(folder, { recursive: true }).map((name) =>
    statSync(join(folder, name), { throwIfNoEntry: false }),
  );
  return sum(files.filter((file) => file?.isFile()).map(({ size }) => size));
}

/** Memory that no file backs, in MB. Linux only. */
export const anonymousMemory = () =>
  Number(/RssAnon:\s+(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]) / 1000;

/** Runs `action`, and gives the longest gap between the ticks of a 1 ms timer, in milliseconds. */
export async function longestStall(action) {
  let longest = 0;
  let last = performance.now();
  const tick = () => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(tick, 1);
  await action();
  tick();
  clearInterval(timer);
  return longest;
}

/** Runs `action`, and gives the peak of anonymous memory, in MB. */
export async function peakMemory(action) {
  let peak = anonymousMemory();
  const sampler = setInterval(() => {
    peak = Math.max(peak, anonymousMemory());
  }, 10);
  await action();
  clearInterval(sampler);
  return Math.max(peak, anonymousMemory());
}

/** All the text of a document. */
export const textOf = ({ name, text }) => (name === undefined ? text : `${name} ${text}`);

export async function* streamCorpus(workload) {
  for await (const line of createInterface(createReadStream(join(workload, 'corpus.jsonl')))) yield JSON.parse(line);
}

export const describeWorkload = (workload) => JSON.parse(readFileSync(join(workload, 'workload.json'), 'utf8'));

export async function readWorkload(workload) {
  const documents = [];
  for await (const document of streamCorpus(workload)) documents.push(document);
  return { ...describeWorkload(workload), documents };
}

/** The median of each figure over some rounds, to three digits. */
export function mediansOf(rounds) {
  const keys = Object.keys(rounds[0]);
  return Object.fromEntries(keys.map((key) => [key, Number(median(rounds.map((round) => round[key])).toPrecision(3))]));
}
