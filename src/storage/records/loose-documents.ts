import { type Scalar, type Templates, templateFiller } from '../../engine/templates.js';
import { pushAll } from '../../platform/push-all.js';

/** Stored forms, or templates of them, that are not compressed yet. A template's values are pushed before it is added. */
export class LooseDocuments implements Templates {
  readonly templates: string[] = [];
  readonly strings: string[] = [];
  readonly scalars: Scalar[] = [];
  characters = 0;
  /** For each template, where its strings end and where its scalars do. */
  private readonly ends: number[] = [];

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
    this.ends.push(this.strings.length, this.scalars.length);
    this.characters += characters;
  }

  append({ templates, strings, scalars, ends, characters }: LooseDocuments): void {
    for (let at = 0; at < ends.length; at += 2)
      this.ends.push(this.strings.length + ends[at], this.scalars.length + ends[at + 1]);
    pushAll(this.templates, templates);
    pushAll(this.strings, strings);
    pushAll(this.scalars, scalars);
    this.characters += characters;
  }

  stored(document: number): string | undefined {
    const { templates, ends } = this;
    const at = document - this.first;
    if (at >= templates.length) return undefined;
    const [string, scalar] = at > 0 ? [ends[2 * at - 2], ends[2 * at - 1]] : [0, 0];
    const hasHoles = string < ends[2 * at] || scalar < ends[2 * at + 1];
    return hasHoles ? templateFiller(this, string, scalar)(templates[at]) : templates[at];
  }
}
