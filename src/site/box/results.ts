// The list of hits. A page's text only ever becomes text nodes.
import { excerptOf } from '../../api/excerpt.js';
import type { SiteResult } from '../index.js';

const [HEADING_LENGTH, TEXT_LENGTH] = [120, 150];

type SiteHit = SiteResult['hits'][number];

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function excerpt(
  text: string,
  highlights: NonNullable<SiteHit['highlights']>[string],
  name: string,
  length: number,
): HTMLElement {
  const parts = excerptOf(
    { text },
    'text',
    highlights.map((mark) => ({ ...mark, path: ['text'] })),
    length,
  );
  return element(
    'div',
    { class: name, dir: 'auto' },
    ...parts.map((part, at) => (at % 2 ? element('mark', { part: 'mark' }, part) : part)),
  );
}

function optionOf({ document: { url, title, headings, text }, highlights = {} }: SiteHit, id: string): HTMLElement {
  const ofHeading =
    headings.length > 0 ? highlights.headings?.filter(({ path }) => path[1] === headings.length - 1) : highlights.title;
  const heading = headings.at(-1) ?? title;
  return element(
    'a',
    { role: 'option', part: 'hit', href: url, id, tabindex: '-1', 'aria-selected': 'false' },
    excerpt(heading, ofHeading ?? [], 'heading', HEADING_LENGTH),
    ...(text === heading ? [] : [excerpt(text, highlights.text ?? [], 'text', TEXT_LENGTH)]),
  );
}

/** A group for each page, in the order of their best sections. */
export function groupsOf(hits: readonly SiteHit[]): HTMLElement[] {
  const groups = new Map<string, HTMLElement>();
  const shown = new Set<string>();
  for (const hit of hits) {
    const { url, title, headings } = hit.document;
    const page = url.split('#')[0];
    // A long section comes in several parts.
    if (shown.size === shown.add(JSON.stringify([url, headings])).size) continue;
    const id = `page-${groups.size}`;
    if (!groups.has(page))
      groups.set(
        page,
        element(
          'div',
          { role: 'group', 'aria-labelledby': id },
          element('div', { id, class: 'page', role: 'presentation', dir: 'auto' }, title),
        ),
      );
    groups.get(page)?.append(optionOf(hit, `hit-${hit.id}`));
  }
  return [...groups.values()];
}
