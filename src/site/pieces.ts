import { messageOf, NumenError } from '../errors.js';
import { firstFailing } from '../platform/bisection.js';
import { ENTRY_FILE, type Piece, pieceName, SITE_FORMAT, type SiteManifest, type TableName } from './format.js';

/** In milliseconds. A host that says nothing for so long has failed. */
const PATIENCE = 20_000;

async function fetchJson<Content>(url: URL, init: RequestInit): Promise<Content> {
  const failed = (problem: string, cause?: unknown): NumenError =>
    new NumenError('IO_ERROR', `Could not fetch ${url}: ${problem}`, { cause });
  const [response, bytes] = await fetch(url, { ...init, signal: AbortSignal.timeout(PATIENCE) })
    .then(async (answer) => [answer, await answer.blob()] as const)
    .catch((cause) => Promise.reject(failed(messageOf(cause), cause)));
  if (!response.ok) throw failed(`status ${response.status}`);
  try {
    // The gzip has a checksum.
    return (await new Response(bytes.stream().pipeThrough(new DecompressionStream('gzip'))).json()) as Content;
  } catch (cause) {
    throw new NumenError('INDEX_CORRUPT', `${url} is damaged, or is no part of a site's index`, { cause });
  }
}

export async function fetchManifest(folder: URL): Promise<SiteManifest> {
  const manifest = await fetchJson<SiteManifest>(new URL(ENTRY_FILE, folder), { cache: 'no-cache' } as RequestInit);
  if (manifest?.format === SITE_FORMAT) return manifest;
  throw new NumenError('FORMAT_UNSUPPORTED', `${folder} was built by another release of numen-search. Reload the page`);
}

/** The pieces of one build. Each is fetched once. */
export class Pieces {
  private readonly fetched = new Map<string, Promise<unknown>>();
  /** A cache may hold the damaged copy of these. */
  private readonly failed = new Set<string>();

  constructor(
    private readonly folder: URL,
    readonly manifest: SiteManifest,
  ) {}

  get<Content>(...[kind, number]: Parameters<typeof pieceName>): Promise<Content> {
    const path = `${this.manifest.build}/${pieceName(kind, number)}`;
    const known = this.fetched.get(path) ?? this.fetch(path);
    this.fetched.set(path, known);
    return known as Promise<Content>;
  }

  /** The entries of the pieces that may have keys that start so, up to `most` pieces. */
  async around<Entry>(table: TableName, start: string, most: number): Promise<Entry[]> {
    const keys = this.manifest.tables[table];
    const first = Math.max(0, firstFailing(0, keys.length, (at) => keys[at] <= start) - 1);
    const end = firstFailing(first, keys.length, (at) => keys[at] <= start || keys[at].startsWith(start));
    const pieces = Array.from({ length: Math.min(end - first, most) }, (_, at) => this.get<Entry[]>(table, first + at));
    return (await Promise.all(pieces)).flat() as Entry[];
  }

  private async fetch(path: string): Promise<unknown> {
    try {
      const init = this.failed.has(path) ? ({ cache: 'reload' } as RequestInit) : {};
      const piece = await fetchJson<Piece<unknown>>(new URL(path, this.folder), init);
      if (piece?.[0] !== path.split('/')[1])
        throw new NumenError('INDEX_CORRUPT', `${this.folder}${path} is another piece than it is named`);
      return piece[1];
    } catch (error) {
      this.fetched.delete(path);
      this.failed.add(path);
      throw error;
    }
  }
}
