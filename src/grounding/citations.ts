import type { Span } from './sentences.js';

const NUMBERS = String.raw`\d{1,3}(?:(?:[,;–-]| and) ?(?:\p{L}{1,10}\.? ?)?\d{1,3})*`;
const LABEL = '(?:sources?|doc(?:ument)?s?|ref(?:erence)?s?|passages?|chunks?|context|cite|citation)[ :#._-]{0,2}';
const ADDRESS = String.raw`\((?:[^\s()]|\([^\s()]*\)){1,2000}(?: "[^"\n]{0,200}")?\)`;
/** `[1]`, `[Source 2]`, `(source 2)` and `【1†notes】`, perhaps as a link. Then the address of any other link, and the number of an item. */
const MARKER = new RegExp(
  [
    String.raw`(?:\[{1,2}\^?(?:${LABEL})?(${NUMBERS})\]{1,2}|\(${LABEL}(${NUMBERS})\)|【(?:${LABEL})?(?:(${NUMBERS})|\d+:\d+)(?:†[^】\n]{0,200})?】)(?:${ADDRESS})?`,
    String.raw`\(\[[^\]\n]{1,200}\]${ADDRESS}\)|\[(?:source|link|here)\]${ADDRESS}|\[([\w-]+(?:[./#][\w-]+)+)\](?=\([^\s()]{0,2000}?\4)${ADDRESS}|(?<=\])${ADDRESS}`,
    String.raw`^[ \t]{0,8}\d{1,2}[.)](?= )`,
  ].join('|'),
  'gimu',
);

const LONGEST_NAME = 64;

export interface Citation extends Span {
  /** The positions of the sources, which an answer counts from 1. */
  readonly sources: readonly number[];
}

function sourcesIn(numbers: string): number[] {
  return Array.from(numbers.matchAll(/(\d+)(?:[–-] ?(\d+))?/g)).flatMap(([, first, last = first]) =>
    Array.from({ length: Math.max(1, Number(last) - Number(first) + 1) }, (_, at) => Number(first) - 1 + at),
  );
}

/** The answer with spaces in place of whatever claims nothing, and those of them that name sources by number. */
export function withoutMarkers(answer: string, sources: readonly string[]): { claims: string; citations: Citation[] } {
  const citations: Citation[] = [];
  const indexed = new Set(sources.flatMap((source) => source.match(/\b[A-Za-z_]\w{0,63}(?=\[)/g) ?? []));
  /** As in `argv[2]`, where that stands in code, or a source indexes the same name. */
  const isSubscript = (before: string): boolean => {
    const [, tick, name] = /(`[\w.]*?)?\b(\w+)$/.exec(before) ?? [];
    return name !== undefined && (tick !== undefined || indexed.has(name));
  };
  const claims = answer.replace(MARKER, (marker, square, round, wide, _label, start) => {
    const numbers = square ?? round ?? wide;
    if (square && isSubscript(answer.slice(Math.max(0, start - LONGEST_NAME), start))) return marker;
    if (numbers) citations.push({ start, end: start + marker.length, sources: sourcesIn(numbers) });
    return ' '.repeat(marker.length);
  });
  return { claims, citations };
}
