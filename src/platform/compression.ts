// Raw DEFLATE. The asynchronous call runs on Node's thread pool.
import { promisify } from 'node:util';
import { deflateRawSync, inflateRaw, inflateRawSync } from 'node:zlib';

const FASTEST = { level: 1 };
const inflateInPool = promisify(inflateRaw);

export const deflateSync = (data: Uint32Array): Uint8Array => deflateRawSync(data, FASTEST);

export function inflateSync(bytes: Uint8Array, maxOutputLength?: number): Uint8Array {
  return inflateRawSync(bytes, maxOutputLength === undefined ? undefined : { maxOutputLength });
}

/** For large blocks. Each trip to the pool yields a megabyte. */
export const inflate = (bytes: Uint8Array): Promise<Uint8Array> => inflateInPool(bytes, { chunkSize: 2 ** 20 });
