import type { Head, Network, Runtime, Tensor, Tokenizer } from './runtime.js';
import { inputsWithin } from './truncation.js';

interface Model {
  readonly tokenizer: Tokenizer;
  readonly network: Network;
  readonly limit: number;
}

export interface LoadRequest {
  head: Head;
  name: string;
  options: object;
  maxTokens: number;
}

/** Loads and runs models, which it names by number so that another thread can. */
export type Inference = {
  load(request: LoadRequest): Promise<{ handle: number; limit: number }>;
  run(handle: number, output: string, text: string, pair: string | undefined): Promise<Tensor | undefined>;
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
    async run(handle, output, text, pair) {
      const { tokenizer, network, limit } = models.get(handle) as Model;
      const tensor = (await network(inputsWithin(limit, runtime, tokenizer, text, pair)))[output];
      return tensor && { data: tensor.data, dims: tensor.dims };
    },
    async unload(handle) {
      await models.get(handle)?.network.dispose();
      models.delete(handle);
    },
  };
}
