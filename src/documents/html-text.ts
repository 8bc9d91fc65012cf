import { notationOf } from './superscripts.js';

const PERMALINK = /^\s*[#¶§🔗\u200b][\s#¶§🔗\u200b]*$/u;
const STARTS_A_WORD = /^[\p{L}\p{N}]/u;
const ENDS_A_WORD = /[\p{L}\p{N}]$/u;
/** How many parts are read to judge a superscript or its base. The limit keeps deep nesting linear. */
const NEARBY_PARTS = 16;

/**
 * Gathers the text of one block. A _control_, which is a button or a permalink such as `¶`, is left out unless more text
 * follows it in its line.
 */
export class BlockText {
  isInButton = false;
  private parts: string[] = [];
  private lineHasText = false;
  /** Whether the next word must not run on from the last. */
  private isWordEnded = false;
  /** The open superscripts and subscripts, each with an empty part that awaits its notation. */
  private readonly scripts: { tag: 'sup' | 'sub'; at: number }[] = [];
  /** From this part on, the line holds only controls and white space. */
  private controlsStart: number | undefined;
  /** Where the text of a link within the page starts, and what `controlsStart` was then. */
  private link: { at: number; controlsStart: number | undefined } | undefined;

  add(text: string, isBlank: boolean): void {
    if (this.isWordEnded && STARTS_A_WORD.test(text) && ENDS_A_WORD.test(this.charactersBefore(this.parts.length)))
      this.parts.push(' ');
    this.isWordEnded = false;
    this.parts.push(text);
    if (isBlank || this.isInButton) return;
    this.lineHasText = true;
    this.controlsStart = undefined;
  }

  /** Starts a line, unless one has just begun. */
  startLine(): void {
    if (!this.charactersBefore(this.parts.length).endsWith('\n')) this.endLine('\n');
  }

  endLine(separator: string): void {
    while (this.scripts.length > 0) this.closeScript();
    this.parts.length = this.controlsStart ?? this.parts.length;
    this.parts.push(separator);
    this.controlsStart = this.isInButton ? this.parts.length : undefined;
    this.link = undefined;
    this.lineHasText = false;
  }

  /** Gives the text, and starts afresh. */
  take(): string {
    this.endLine('');
    const text = this.parts.join('');
    this.parts = [];
    this.controlsStart &&= 0;
    return text;
  }

  openScript(tag: 'sup' | 'sub'): void {
    this.scripts.push({ tag, at: this.parts.push('') - 1 });
  }

  closeScript(): void {
    const { tag, at } = this.scripts.pop() ?? {};
    if (tag === undefined || at === undefined) return;
    const notation = notationOf(tag, this.charactersBefore(at), this.parts.slice(at, at + NEARBY_PARTS).join(''));
    if (!notation) return;
    this.parts[at] = notation.before;
    this.parts.push(notation.after);
    this.isWordEnded = true;
  }

  endWord(): void {
    this.isWordEnded = true;
  }

  /** Where it is not known, a button is content if it goes on a sentence, as in "Then press Save". */
  openButton(isContent: boolean | undefined): void {
    this.isWordEnded = true;
    if (isContent ?? (this.lineHasText && /\s$/.test(this.charactersBefore(this.parts.length)))) return;
    this.isInButton = true;
    this.controlsStart ??= this.parts.length;
  }

  closeButton(): void {
    this.isWordEnded = true;
    this.isInButton = false;
  }

  openLink(): void {
    this.link = { at: this.parts.length, controlsStart: this.controlsStart };
  }

  /** Generators put a permalink at either end of a heading, so there it goes wherever it stands. Tells whether it was one, or empty. */
  closeLink(isInHeading: boolean): boolean {
    const { link } = this;
    this.link = undefined;
    if (!link) return false;
    const label = this.parts.slice(link.at).join('');
    if (!PERMALINK.test(label)) return label.trim() === '';
    if (isInHeading) this.parts.fill('', link.at).push(/\s/.test(label) ? ' ' : '');
    else this.controlsStart = link.controlsStart ?? link.at;
    return true;
  }

  /** Two units, so that a surrogate pair is whole. */
  private charactersBefore(at: number): string {
    return (
      this.parts
        .slice(Math.max(0, at - NEARBY_PARTS), at)
        .findLast(Boolean)
        ?.slice(-2) ?? ''
    );
  }
}
