import type { Steps } from '../scheduling/pacing.js';
import type { Ranked } from './engine.js';
import type { Scored } from './query.js';

const HITS_PER_STEP = 16384;

export function* scoredOf(ranked: Ranked): Steps<Scored[]> {
  const scored: Scored[] = [];
  for (let at = 0; at < ranked.length; at += 2) {
    if (scored.push({ address: ranked[at], score: ranked[at + 1] }) % HITS_PER_STEP === 0) yield;
  }
  return scored;
}
