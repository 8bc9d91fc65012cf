import { utf16Text } from '../platform/bytes.js';
import { Trait } from './constants.js';
import { Growing } from './growing.js';
import { pointAt, unicode } from './unicode.js';

const [CAPITAL_SIGMA, FINAL_SIGMA] = [0x3a3, 0x3c2];

/** Splits text as Python's `text.lower().split()` does. */
export class PaperWords {
  private readonly tables = unicode();
  private readonly units = new Growing(Uint16Array);

  constructor(private readonly sink: (word: string) => void) {}

  split(text: string, start: number, end: number): void {
    const { traits, lowers } = this.tables;
    let afterCased = false;
    for (let at = start; at < end; ) {
      const point = pointAt(text, at);
      at += point > 0xffff ? 2 : 1;
      if (traits[point] & Trait.space) this.flush();
      else if (point === CAPITAL_SIGMA && afterCased && !this.casedFollows(text, at, end)) this.push(FINAL_SIGMA);
      else if (traits[point] & Trait.lowers) for (const lower of lowers.of(point)) this.push(lower);
      else this.push(point);
      if ((traits[point] & Trait.caseIgnorable) === 0) afterCased = (traits[point] & Trait.cased) !== 0;
    }
    this.flush();
  }

  private casedFollows(text: string, start: number, end: number): boolean {
    for (let at = start; at < end; ) {
      const point = pointAt(text, at);
      const traits = this.tables.traits[point];
      if ((traits & Trait.caseIgnorable) === 0) return (traits & Trait.cased) !== 0;
      at += point > 0xffff ? 2 : 1;
    }
    return false;
  }

  private push(point: number): void {
    if (point > 0xffff) this.units.push(0xd7c0 + (point >> 10));
    this.units.push(point > 0xffff ? 0xdc00 + (point & 0x3ff) : point);
  }

  private flush(): void {
    if (this.units.length === 0) return;
    this.sink(utf16Text(this.units.items, this.units.length));
    this.units.length = 0;
  }
}
