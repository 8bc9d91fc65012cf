import { NEWEST_ANALYSER } from '../../../analysis/analyser.js';
import { Kind } from '../../../analysis/constants.js';
import { FoldedText } from '../../../analysis/fold.js';

const continuesWord = (kind: number): boolean => kind === Kind.letter || kind === Kind.digit || kind === Kind.mark;

/** Some text that a word of a keyword must start with, whatever the case and accents. It may run on into later words. */
export class WordStart {
  private readonly text = new FoldedText(NEWEST_ANALYSER);
  private readonly wanted: number[];

  constructor(start: string) {
    this.text.read(start, 0, start.length);
    this.wanted = this.text.points.slice(0, this.text.length);
  }

  isIn(keyword: string): boolean {
    const { text, wanted } = this;
    text.read(keyword, 0, keyword.length);
    for (let first = 0; first + wanted.length <= text.length; first++) {
      if (first > 0 && continuesWord(text.kindAt(first - 1)) && continuesWord(text.kindAt(first))) continue;
      if (wanted.every((point, at) => text.points[first + at] === point)) return true;
    }
    return false;
  }
}
