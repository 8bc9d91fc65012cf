import type { Head, Network, Runtime, Tensor, Tokenizer } from './runtime.js';
import { type TermPooling, termWeightsOf } from './term-weights.js';
import { inputsWithin } from './truncation.js';

interface Model {
  readonly tokenizer: Tokenizer;
  readonly network: Network;
  readonly limit: number;
}

/** The name of one of a model's outputs. Logits for a whole vocabulary are large, and so are pooled where they are made. */
export type Output = string | { readonly termWeights: TermPooling };

export type OutputShapes = Record<string, readonly number[] | undefined>;

export interface LoadRequest {
  head: Head;
  name: string;
  options: object;
  maxTokens: number;
}

/** Loads and runs models, which it names by number so that another thread can. */
export type Inference = {
  load(request: LoadRequest): Promise<{ handle: number; limit: number }>;
  countTokens(handle: number, text: string): Promise<number>;
  /** The dimensions of each output, for a short text. */
  outputShapes(handle: number): Promise<OutputShapes>;
  run(handle: number, output: Output, text: string, pair: string | undefined): Promise<Tensor | undefined>;
  unload(handle: number): Promise<void>;
};

export function inferenceOn(runtime: Runtime): Inference {
  const models = new Map<number, Model>();
  let nextHandle = 0;
  return {
    async load({ head, name, options, maxTokens }) {
      const tokenizer = await runtime.AutoTokenizer.from_pretrained(name, options);
      const network = await runtime[head].from_pretrained(name, options);
      const [handle, limit] = [nextHandle++, Math.min(maxTokens, tokenizer.model_max_length)];
      models.set(handle, { tokenizer, network, limit });
      return { handle, limit };
    },
    async countTokens(handle, text) {
      return (models.get(handle) as Model).tokenizer.encode(text, {}).length;
    },
    async outputShapes(handle) {
      const { tokenizer, network } = models.get(handle) as Model;
      const outputs = await network(tokenizer('a', {}));
      return Object.fromEntries(Object.entries(outputs).map(([name, tensor]) => [name, tensor?.dims]));
    },
    async run(handle, output, text, pair) {
      const { tokenizer, network, limit } = models.get(handle) as Model;
      const outputs = await network(inputsWithin(limit, runtime, tokenizer, text, pair));
      if (typeof output !== 'string')
        return outputs.logits?.dims.length === 3 ? termWeightsOf(outputs.logits, output.termWeights) : undefined;
      const tensor = outputs[output];
      return tensor && { data: tensor.data, dims: tensor.dims };
    },
    async unload(handle) {
      await models.get(handle)?.network.dispose();
      models.delete(handle);
    },
  };
}
