// <numen-search>: a combobox with a list of links. `numen site` copies its bundle to numen/search.js.
import { openSite, type Site, type SiteResult } from '../index.js';
import { element, groupsOf } from './results.js';
import { STYLES } from './styles.js';

const PAGE = 10;
/** In milliseconds: the pause in typing that starts a search, and how long one may take before the box says so. */
const [PAUSE, SLOW] = [80, 200];

/** An attribute of the same name replaces each. */
const LABELS = {
  label: 'Search this site',
  placeholder: 'Search',
  'loading-text': 'Searching…',
  'empty-text': 'Nothing found for “{query}”.',
  'count-text': '{count} results.',
  'one-text': '1 result.',
  'corrected-text': 'Searched for “{searched}” in place of “{word}”.',
  'error-text': 'The search could not be loaded.',
  'retry-text': 'Try again',
  'more-text': 'Show more',
};

class NumenSearch extends HTMLElement {
  readonly #input = element('input', {
    part: 'input',
    type: 'search',
    role: 'combobox',
    'aria-autocomplete': 'list',
    'aria-controls': 'hits',
    'aria-expanded': 'false',
    autocomplete: 'off',
    autocapitalize: 'off',
    spellcheck: 'false',
    enterkeyhint: 'go',
  });
  readonly #note = element('div', { class: 'note', part: 'note' });
  readonly #list = element('div', { id: 'hits', role: 'listbox' });
  readonly #button = element('button', { type: 'button', part: 'button' });
  readonly #panel = element(
    'div',
    { class: 'panel', part: 'panel', hidden: '', tabindex: '-1' },
    this.#note,
    this.#list,
    this.#button,
  );
  /** A live region is heard only if it was there before it changed, so it stands outside the panel. */
  readonly #status = element('div', { class: 'status', role: 'status' });
  #site: Promise<Site> | undefined;
  #running: AbortController | undefined;
  #typing: ReturnType<typeof setTimeout> | undefined;
  /** Settles when the list is that of the present query. */
  #listed: Promise<void> = Promise.resolve();
  #limit = PAGE;

  constructor() {
    super();
    const root = this.attachShadow({ mode: 'open', delegatesFocus: true });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLES);
    root.adoptedStyleSheets = [sheet];
    root.append(this.#input, this.#panel, this.#status);
    this.#input.addEventListener('input', () => this.#onInput());
    this.#input.addEventListener('keydown', (event) => this.#onKey(event));
    this.#input.addEventListener('focus', () => this.#open().catch(() => undefined));
    this.#input.addEventListener('click', () => this.#show(true));
    // The focus stays in the input, or Safari would close the panel before a click lands.
    this.#panel.addEventListener('mousedown', (event) => event.preventDefault());
    this.#list.addEventListener('click', () => this.#show(false));
    this.#button.addEventListener('click', () => {
      this.#input.focus();
      if (this.#list.hasChildNodes()) this.#limit += PAGE;
      this.#search();
    });
    this.addEventListener('focusout', (event) => event.relatedTarget === this || this.#show(false));
  }

  connectedCallback(): void {
    this.#input.placeholder = this.#label('placeholder');
    for (const part of [this.#input, this.#list]) part.setAttribute('aria-label', this.#label('label'));
    document.addEventListener('keydown', this.#onShortcut);
  }

  disconnectedCallback(): void {
    document.removeEventListener('keydown', this.#onShortcut);
  }

  readonly #onShortcut = (event: KeyboardEvent): void => {
    const target = event.composedPath()[0] as HTMLElement;
    const isTyping = target.isContentEditable || /^(?:INPUT|TEXTAREA|SELECT)$/.test(target.tagName);
    if (event.key !== '/' || isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || !this.offsetParent)
      return;
    event.preventDefault();
    this.#input.focus();
  };

  #label(name: keyof typeof LABELS, values: Record<string, unknown> = {}): string {
    return (this.getAttribute(name) ?? LABELS[name]).replace(/\{(\w+)\}/g, (_, key) => String(values[key]));
  }

  #open(): Promise<Site> {
    this.#site ??= openSite(this.getAttribute('src') ?? new URL('.', import.meta.url));
    this.#site.catch(() => (this.#site = undefined));
    return this.#site;
  }

  get #options(): HTMLAnchorElement[] {
    return [...this.#list.querySelectorAll('a')];
  }

  #onInput(): void {
    this.#running?.abort();
    this.#limit = PAGE;
    this.#select(undefined);
    clearTimeout(this.#typing);
    this.#typing = setTimeout(() => this.#search(), PAUSE);
  }

  #onKey(event: KeyboardEvent): void {
    // Keys belong to an input method while it composes a word.
    if (event.isComposing) return;
    const options = this.#options;
    const at = options.findIndex(({ id }) => id === this.#input.getAttribute('aria-activedescendant'));
    if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
      this.#show(true);
      this.#select(options.at(event.key === 'ArrowUp' ? Math.max(at, 0) - 1 : (at + 1) % options.length));
    } else if (event.key === 'Enter') void this.#follow(options[at]);
    else if (event.key === 'Escape' && !this.#panel.hidden) this.#show(false);
    else return;
    event.preventDefault();
  }

  /** With none chosen, it is the best hit of what has been typed, and never one of an earlier query. */
  async #follow(chosen: HTMLAnchorElement | undefined): Promise<void> {
    const { value } = this.#input;
    if (this.#typing !== undefined || !this.#list.hasChildNodes()) this.#search();
    if (!chosen) await this.#listed;
    if (this.#input.value === value) (chosen ?? this.#options[0])?.click();
  }

  #search(): void {
    clearTimeout(this.#typing);
    this.#typing = undefined;
    this.#running?.abort();
    this.#running = new AbortController();
    this.#listed = this.#run(this.#input.value, this.#running.signal);
  }

  async #run(query: string, signal: AbortSignal): Promise<void> {
    if (query.trim() === '') return this.#present('', []);
    const slow = setTimeout(() => signal.aborted || this.#present(this.#label('loading-text')), SLOW);
    try {
      const result = await (await this.#open()).search(query, {
        prefix: true,
        match: 'most',
        syntax: query.includes('"'),
        highlight: true,
        limit: this.#limit,
        signal,
      });
      if (!signal.aborted)
        this.#present(
          this.#summaryOf(query, result),
          groupsOf(result.hits),
          result.total > this.#limit ? 'more-text' : undefined,
        );
    } catch (error) {
      if (signal.aborted) return;
      console.error(error);
      this.#present(this.#label('error-text'), [], 'retry-text');
    } finally {
      clearTimeout(slow);
    }
  }

  #summaryOf(query: string, { total, corrections }: SiteResult): string {
    if (total === 0) return this.#label('empty-text', { query });
    const corrected = corrections.map((correction) => this.#label('corrected-text', { ...correction }));
    return [this.#label(total === 1 ? 'one-text' : 'count-text', { count: total.toLocaleString() }), ...corrected].join(
      ' ',
    );
  }

  /** With no groups, the last ones stay, and are marked as out of date. */
  #present(note: string, groups?: HTMLElement[], button?: 'more-text' | 'retry-text'): void {
    this.#note.textContent = this.#status.textContent = note;
    this.#list.setAttribute('aria-busy', String(!groups));
    if (groups) {
      const chosen = this.#input.getAttribute('aria-activedescendant');
      this.#list.replaceChildren(...groups);
      if (this.#limit === PAGE) this.#panel.scrollTop = 0;
      this.#select(this.#options.find(({ id }) => id === chosen));
    }
    this.#list.hidden = !this.#list.hasChildNodes();
    this.#button.hidden = !button;
    this.#button.textContent = button ? this.#label(button) : '';
    this.#show(this.shadowRoot?.activeElement !== null);
  }

  #show(wanted: boolean): void {
    const panel = this.#panel;
    panel.hidden = !wanted || this.#note.textContent === '';
    this.#input.setAttribute('aria-expanded', String(!panel.hidden && !this.#list.hidden));
    if (panel.hidden) this.#select(undefined);
    // A narrow box near the edge of the window has a wider panel.
    const { left } = this.getBoundingClientRect();
    panel.style.left = `${Math.max(-left, Math.min(0, document.documentElement.clientWidth - 8 - left - panel.offsetWidth))}px`;
  }

  #select(option: HTMLAnchorElement | undefined): void {
    for (const one of this.#options) one.setAttribute('aria-selected', String(one === option));
    if (option) this.#input.setAttribute('aria-activedescendant', option.id);
    else this.#input.removeAttribute('aria-activedescendant');
    option?.scrollIntoView({ block: 'nearest' });
  }
}

if (!customElements.get('numen-search')) customElements.define('numen-search', NumenSearch);
