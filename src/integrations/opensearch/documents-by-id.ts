import type { Version } from './bulk.js';
import { type Cluster, type Refusal, refusalError } from './cluster.js';
import type { Source } from './layout.js';

export interface Fetched extends Version {
  found: boolean;
  _source?: Source;
}

/** Each document as it is now, whether or not searches see that yet. `refresh` takes effect only without `realtime`. */
export async function fetchDocuments(
  cluster: Cluster,
  index: string,
  ids: readonly string[],
  parameters: { _source: boolean; preference?: string; refresh?: boolean; realtime?: boolean },
): Promise<Fetched[]> {
  const action = `read from ${index}`;
  const { docs } = await cluster.request<{ docs: (Fetched & { error?: Refusal })[] }>(action, (client) =>
    client.mget({ index, body: { ids: [...ids] }, ...parameters }),
  );
  for (const { error } of docs) if (error) throw refusalError(action, error);
  return docs;
}
