// What each tag does to the text of a page, by a browser's default styles. Markdown's HTML follows the same rules.
const names = (list: string): ReadonlySet<string> => new Set(list.split(' '));

/** What these hold is no text of the page, even if they are never closed. */
export const NEVER_TEXT = names('script style title');
/** What these hold is not read as markup, so one that is never closed takes the rest of the source. */
export const RAW_TEXT = new Set([...NEVER_TEXT, 'textarea', 'xmp']);
/** What a browser keeps in reserve, or shows only when it lacks a feature. */
export const UNSHOWN = names('template datalist noscript noembed noframes iframe audio video canvas meter progress');

export const HEADINGS = names('h1 h2 h3 h4 h5 h6');
export const LISTINGS = names('pre listing xmp');
export const ITEMS = names('li dt dd option');
export const ROWS = names('tr caption');
export const CELLS = names('td th');
/** No word runs across the start or the end of one of these. */
export const BLOCKS = new Set([
  ...[HEADINGS, LISTINGS, ITEMS, ROWS, CELLS].flatMap((group) => [...group]),
  ...names('address article aside blockquote body center details dialog dir div dl fieldset figcaption figure footer'),
  ...names('form header hgroup hr legend main menu nav ol optgroup p plaintext search section select summary table'),
  ...names('textarea ul'),
]);

/** The notes on pronunciation within a `ruby`, and the brackets around them. */
export const READINGS = names('rt rtc rp');

/** The two groups after this one have their meaning only within these. */
export const FOREIGN = names('svg math');
export const FOREIGN_NOTES = names('desc metadata annotation annotation-xml');
export const FOREIGN_LABELS = names('text foreignobject mi mn mo ms mtext');

/** These are complete with no end tag. */
export const UNPAIRED = names('br wbr hr p li');
/** The parts of these need no end tags either. */
export const CONTAINERS = names('ruby table dl select');
export const CONTAINED = new Set([...READINGS, ...ROWS, ...CELLS, ...ITEMS, ...names('rb thead tbody tfoot optgroup')]);

/** These never hold anything. */
export const VOID = names('area base br col embed hr img input link meta source track wbr');
const ENDS_CELL = names('td th tr tbody tfoot');
/** The elements that need no end tag, and the start tags that end them. The end of their parent does too. */
export const ENDED_BY: ReadonlyMap<string, ReadonlySet<string>> = new Map([
  ['p', new Set([...BLOCKS].filter((name) => name !== 'select' && name !== 'textarea'))],
  ['li', names('li')],
  ['dt', names('dt dd')],
  ['dd', names('dt dd')],
  ['option', names('option optgroup')],
  ['tr', names('tr tbody tfoot')],
  ['td', ENDS_CELL],
  ['th', ENDS_CELL],
]);
