// The file is the length of a JSON header in 64 bits, that header, and the tensors' bytes.
import { runPaced } from '../../scheduling/pacing.js';
import { inSteps, LIGHT_STEP } from '../../scheduling/steps.js';

export interface Tensor {
  readonly shape: readonly number[];
  readonly values: Float32Array;
}

function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  return (bits >> 15 ? -1 : 1) * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}

const TYPES: Record<string, readonly [bytes: number, read: (view: DataView, at: number) => number]> = {
  F64: [8, (view, at) => view.getFloat64(at, true)],
  F32: [4, (view, at) => view.getFloat32(at, true)],
  F16: [2, (view, at) => fromHalf(view.getUint16(at, true))],
  I64: [8, (view, at) => view.getInt32(at, true)],
  I32: [4, (view, at) => view.getInt32(at, true)],
  I8: [1, (view, at) => view.getInt8(at)],
};

/** Undefined if the file has no tensor of that name. */
export async function readTensor(file: Buffer, name: string): Promise<Tensor | undefined> {
  if (file[8] !== '{'.charCodeAt(0))
    throw new Error('its model.safetensors holds no tensors. It may be a pointer of Git LFS');
  const dataStart = 8 + Number(file.readBigUInt64LE(0));
  const entry = JSON.parse(file.toString('utf8', 8, Math.min(dataStart, file.length)))[name];
  if (!entry) return undefined;
  const {
    dtype,
    shape,
    data_offsets: [start, end],
  } = entry as { dtype: string; shape: number[]; data_offsets: number[] };
  if (!Object.hasOwn(TYPES, dtype)) throw new Error(`its tensor ${name} is of the type ${dtype}`);
  const [size, read] = TYPES[dtype];
  const count = shape.reduce((product, length) => product * length, 1);
  if (end - start !== count * size || dataStart + end > file.length) throw new Error(`its tensor ${name} is cut short`);
  const [view, values] = [
    new DataView(file.buffer, file.byteOffset + dataStart + start, end - start),
    new Float32Array(count),
  ];
  await runPaced(
    inSteps(0, count, LIGHT_STEP, (from, to) => {
      for (let at = from; at < to; at++) values[at] = read(view, at * size);
    }),
  );
  return { shape, values };
}
