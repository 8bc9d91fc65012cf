import { analyserOf } from '../../../analysis/analyser.js';
import type { Profile } from '../../../analysis/profile.js';

/**
 * How a group of a word's postings holds its count. The lowest bit says that the word is in the field's lead. From
 * analyser 2 on, the next says that it starts a name.
 */
export class CountCode {
  readonly marksNames: boolean;

  constructor(profile: Profile) {
    this.marksNames = analyserOf(profile).version >= 2;
  }

  pack(count: number, isInLead: boolean, startsName: boolean): number {
    return (this.marksNames ? count * 2 + Number(startsName) : count) * 2 + Number(isInLead);
  }

  countOf(code: number): number {
    return code >>> (this.marksNames ? 2 : 1);
  }

  isInLead(code: number): boolean {
    return (code & 1) !== 0;
  }

  mayStartName(code: number): boolean {
    return (code & (this.marksNames ? 2 : 1)) !== 0;
  }
}
