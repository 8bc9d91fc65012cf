// What a reader calls a section. Only its opening passage has these names, so that one stands for it.
import type { Section } from './blocks.js';

/** A page beats a section of the same name, and that beats a definition whose name only ends so. */
export const SECTION_FIELDS = { pageNames: 1.5, names: 1.2, shortNames: 1, headings: 0.5, title: 0.5, text: 1 };

export type SectionNames = Partial<Record<'pageNames' | 'names' | 'shortNames', string[]>>;

const NUMBERING = /^(?:(?:chapter|part|appendix|section)\s+)?(?:\d+|[A-Z]|[IVX]+)(?:\.\d+)*(?:\.|(?<=\.\d+))\s+/i;
/** As in `pathlib — Object-oriented filesystem paths`. */
const TITLE_DASH = /\s+[-–—|·]\s+|:\s+/;
const IDENTIFIER = /^[-@\w.:$#]+$/;

/** `asyncio.gather`, of `awaitable asyncio.gather(*aws)`, and `--color`, of `--color <when>`. */
function nameOfTerm(term: string): string {
  const words = term.split(/\s*[([=<]|:\s/, 1)[0].split(/,?\s+/);
  const name = words[0].startsWith('-')
    ? (words.find((word) => word.startsWith('--')) ?? words[0])
    : words[words.length - 1];
  return (words.length === 1 || words[0].startsWith('-') || /[_.]|^[a-z]+ \S+\(/.test(term)) && IDENTIFIER.test(name)
    ? name
    : term;
}

/** `title` is given for the first section of a page. */
export function namesOf({ headings, isDefinition, isResumed }: Section, title?: string): SectionNames {
  const found: SectionNames = {};
  if (title !== undefined)
    found.pageNames = [...new Set([title, ...headings.slice(0, 1)].flatMap((text) => partsOf(text)))];
  const heading = headings.at(-1);
  if (heading === undefined || isResumed) return found;
  const name = isDefinition || /^[\w.$#]+\(/.test(heading) ? nameOfTerm(heading) : heading.replace(NUMBERING, '');
  const last = IDENTIFIER.test(name) ? /[.:#]([A-Za-z_$][\w$]+)$/.exec(name)?.[1] : undefined;
  return { ...found, names: [name], ...(last && { shortNames: [last] }) };
}

/** What follows a bar or a last dash is often the site's name, so a title has only two parts. */
const partsOf = (title: string): string[] =>
  title.replace(NUMBERING, '').split(' | ', 1)[0].split(TITLE_DASH, 2).filter(Boolean);
