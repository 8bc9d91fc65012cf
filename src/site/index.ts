// The entry numen-search/site.
import { checkChoice, checkFlag, checkInteger, checkOptions, checkSignal, wrongOption } from '../api/options/checks.js';
import { NumenError } from '../errors.js';
import type { SiteManifest } from './format.js';
import { fetchManifest, Pieces } from './pieces.js';
import { type SiteRequest, type SiteResult, SiteSearch } from './search.js';

export type { SiteDocument } from './format.js';
export type { SiteResult };

/** In UTF-16 units. Each word costs a fetch, so the rest of a pasted text is left out. */
const LONGEST_QUERY = 256;

/** Options of a site's `search`. They mean what those of any index do. */
export interface SiteSearchOptions {
  /** 10 by default. */
  limit?: number;
  /** How many hits to pass over. */
  offset?: number;
  /** The last word may be unfinished. */
  prefix?: boolean;
  /** `'any'` by default. */
  match?: 'any' | 'most' | 'all';
  /** Reads `"exact phrase"` and `-word`. */
  syntax?: boolean;
  /** Adds `highlights` to each hit. */
  highlight?: boolean;
  /** Stops the search. */
  signal?: AbortSignal;
}

/** The index that `numen site` wrote. */
export interface Site {
  /** Finds the best sections. It fetches only the pieces that it needs, and each of those once. */
  search(query: string, options?: SiteSearchOptions): Promise<SiteResult>;
}

function checkRequest(given: unknown): SiteRequest {
  const options = checkOptions(
    given,
    ['limit', 'offset', 'prefix', 'match', 'syntax', 'highlight', 'signal'],
    'search',
  );
  return {
    limit: checkInteger(options.limit ?? 10, 'limit', 0),
    offset: checkInteger(options.offset ?? 0, 'offset', 0),
    prefix: checkFlag(options.prefix, 'prefix'),
    match: checkChoice(options.match ?? 'any', 'match', ['any', 'most', 'all'] as const),
    syntax: checkFlag(options.syntax, 'syntax'),
    highlight: checkFlag(options.highlight, 'highlight'),
    signal: checkSignal(options.signal),
  };
}

function folderAt(url: string | URL): URL {
  const page = (globalThis as { location?: { href: string } }).location?.href;
  try {
    const folder = new URL(url, page);
    if (/^https?:$/.test(folder.protocol)) return new URL(folder.pathname.replace(/\/?$/, '/'), folder);
  } catch {
    // The error below says what is wanted.
  }
  throw wrongOption('The URL of a site', 'that of its folder numen/, on HTTP', String(url));
}

/** Opens the folder `numen/` of a site. If the site is built again meanwhile, a search moves on to the new index. */
export async function openSite(url: string | URL): Promise<Site> {
  const folder = folderAt(url);
  const searchOf = (manifest: SiteManifest): SiteSearch =>
    new SiteSearch(new Pieces(folder, manifest), manifest.baseUrl ?? new URL('..', folder).pathname);
  let current = searchOf(await fetchManifest(folder));
  return {
    async search(query, options) {
      if (typeof query !== 'string') throw new NumenError('INVALID_QUERY', 'A query is a string');
      const [text, request, tried] = [query.slice(0, LONGEST_QUERY), checkRequest(options), current];
      try {
        return await tried.run(text, request);
      } catch (error) {
        const isAboutPiece =
          error instanceof NumenError && (error.code === 'IO_ERROR' || error.code === 'INDEX_CORRUPT');
        const newest = isAboutPiece ? await fetchManifest(folder) : undefined;
        if (!newest || newest.build === tried.pieces.manifest.build) throw error;
        if (current.pieces.manifest.build !== newest.build) current = searchOf(newest);
        return current.run(text, request);
      }
    },
  };
}
