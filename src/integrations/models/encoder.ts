// Reads vectors from a model's outputs, under the names that the exporters to ONNX give those.
import { NumenError } from '../../errors.js';
import { POOL, POOLINGS, type Pooling } from './pooling.js';
import type { Transformer } from './transformer.js';

const TOKEN_OUTPUTS = ['last_hidden_state', 'token_embeddings'];
/** The output of a model that pools for itself, and runs any layers that come after. */
export const SENTENCE_OUTPUT = 'sentence_embedding';

export type EncoderPooling = Pooling | typeof SENTENCE_OUTPUT;

export interface Encoder {
  /** Those that the outputs allow. */
  readonly poolings: readonly EncoderPooling[];
  dimension(pooling: EncoderPooling): number;
  /** At unit length. */
  vector(text: string, pooling: EncoderPooling, signal: AbortSignal | undefined): Promise<Float32Array>;
  tokenVectors(text: string, signal: AbortSignal | undefined): Promise<Float32Array[]>;
}

function atUnitLength(vector: Float32Array): Float32Array {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

export async function encoderOn(transformer: Transformer, model: string): Promise<Encoder> {
  const shapes = await transformer.outputShapes();
  const tokenOutput = TOKEN_OUTPUTS.find((name) => shapes[name]);
  const poolings: EncoderPooling[] = tokenOutput ? [...POOLINGS] : [];
  if (shapes[SENTENCE_OUTPUT]) poolings.push(SENTENCE_OUTPUT);

  const requireTokenOutput = (): string => {
    if (tokenOutput) return tokenOutput;
    throw new NumenError(
      'BACKEND_ERROR',
      `Could not use the model ${model}: it has no output ${TOKEN_OUTPUTS.join(' or ')}, only ${Object.keys(shapes).join(', ')}`,
    );
  };
  if (poolings.length === 0) requireTokenOutput();

  const tokenVectors: Encoder['tokenVectors'] = async (text, signal) => {
    const { data, dims } = await transformer.run(requireTokenOutput(), text, undefined, signal);
    return Array.from({ length: dims[1] }, (_, token) => data.subarray(token * dims[2], (token + 1) * dims[2]));
  };
  return {
    poolings,
    dimension: (pooling) => shapes[pooling === SENTENCE_OUTPUT ? pooling : requireTokenOutput()]?.at(-1) as number,
    tokenVectors,
    async vector(text, pooling, signal) {
      if (pooling !== SENTENCE_OUTPUT) return atUnitLength(POOL[pooling](await tokenVectors(text, signal)));
      return atUnitLength((await transformer.run(pooling, text, undefined, signal)).data);
    },
  };
}
