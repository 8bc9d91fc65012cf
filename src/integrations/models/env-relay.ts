// Makes the program's settings of the runtime hold in the models' thread. Plain values are copied. A `fetch` and a
// custom cache are functions, which cannot be, so the thread asks the program's own to call them.
import type { Channel } from './channel.js';
import type { Cache, Env } from './runtime.js';

interface PackedResponse {
  body: Blob | null;
  status: number;
  statusText: string;
  headers: [string, string][];
}

export type Relay = {
  fetch(url: string, init: Pick<RequestInit, 'method' | 'headers'>): Promise<PackedResponse>;
  match(key: string): Promise<PackedResponse | string | undefined>;
  put(key: string, response: PackedResponse): Promise<void>;
};

/** A blob of blobs is made and sent without a copy, so a large model holds up neither thread. */
async function pack({ body, status, statusText, headers }: Response): Promise<PackedResponse> {
  const parts: Blob[] = [];
  for await (const chunk of body ?? []) parts.push(new Blob([chunk]));
  return { body: body && new Blob(parts), status, statusText, headers: [...headers] };
}

const unpack = ({ body, ...init }: PackedResponse): Response => new Response(body, init);

export function plainSettingsOf(env: Env): Record<string, unknown> {
  const isPlain = (value: unknown): boolean => value === null || !['object', 'function'].includes(typeof value);
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => name !== 'customCache' && isPlain(value)));
}

/** The program's side. */
export function relayTo(env: Env): Relay {
  return {
    fetch: async (url, init) => pack(await env.fetch(url, { ...init, headers: new Headers(init.headers) })),
    async match(key) {
      const found = await env.customCache.match(key);
      return found && typeof found === 'object' ? pack(found) : found;
    },
    put: async (key, response) => void (await env.customCache.put(key, unpack(response))),
  };
}

/** The thread's side. Even the default `fetch` is relayed, since a program sets a proxy for its own thread alone. */
export function relayedFetch(program: Channel<Relay>): typeof fetch {
  return async (url, init) =>
    unpack(await program.call('fetch', String(url), { ...init, headers: [...new Headers(init?.headers)] }));
}

export function relayedCache(program: Channel<Relay>): Cache {
  return {
    async match(key) {
      const found = await program.call('match', key);
      return found && typeof found === 'object' ? unpack(found) : found;
    },
    put: async (key, response) => program.call('put', key, await pack(response)),
  };
}
