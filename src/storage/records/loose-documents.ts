import { fillTemplate } from '../../engine/templates.js';
import { pushAll } from '../../platform/push-all.js';

/** Stored forms, or templates of them, that are not compressed yet. */
export class LooseDocuments {
  readonly templates: string[] = [];
  /** What fills the holes. A template's strings are pushed before it is added. */
  readonly strings: string[] = [];
  characters = 0;
  private readonly stringEnds: number[] = [];

  constructor(
    /** The number in its segment of its first document. */
    readonly first = 0,
  ) {}

  /** The number after that of its last document. */
  get end(): number {
    return this.first + this.templates.length;
  }

  add(template: string, characters = template.length): void {
    this.templates.push(template);
    this.stringEnds.push(this.strings.length);
    this.characters += characters;
  }

  append({ templates, strings, stringEnds, characters }: LooseDocuments): void {
    for (let at = 0; at < templates.length; at++) {
      this.templates.push(templates[at]);
      this.stringEnds.push(this.strings.length + stringEnds[at]);
    }
    pushAll(this.strings, strings);
    this.characters += characters;
  }

  stored(document: number): string | undefined {
    const at = document - this.first;
    let next = at > 0 ? this.stringEnds[at - 1] : 0;
    const template = this.templates[at];
    return template && next < this.stringEnds[at] ? fillTemplate(template, () => this.strings[next++]) : template;
  }
}
