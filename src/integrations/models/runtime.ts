// The little that is used of @huggingface/transformers, which is too large to install for its types.

export const RUNTIME_PACKAGE = '@huggingface/transformers';

export interface Tensor<Data = Float32Array> {
  readonly data: Data;
  readonly dims: readonly number[];
}

/** The ids, the attention mask and the like, each with a value for every token. */
export type Inputs = Record<string, Tensor<BigInt64Array>>;

export interface Tokenizer {
  (text: string, options: { text_pair?: string }): Inputs;
  encode(text: string, options: { text_pair?: string; add_special_tokens?: boolean }): number[];
  readonly model_max_length: number;
}

export interface Network {
  (inputs: Inputs): Promise<Record<string, Tensor | undefined>>;
  dispose(): Promise<unknown>;
}

export interface Cache {
  match(key: string): Promise<Response | string | undefined>;
  put(key: string, response: Response): Promise<void>;
}

/** The runtime's settings. */
export interface Env {
  [setting: string]: unknown;
  readonly version: string;
  readonly allowLocalModels: boolean;
  readonly localModelPath: string;
  readonly allowRemoteModels: boolean;
  readonly remoteHost: string;
  readonly remotePathTemplate: string;
  readonly useFSCache: boolean;
  readonly cacheDir: string | null;
  readonly useCustomCache: boolean;
  /** Missing in version 3. */
  fetch: typeof fetch;
  customCache: Cache;
}

export type Head = 'AutoModel' | 'AutoModelForSequenceClassification' | 'AutoModelForMaskedLM';
type Loader<Loaded> = { from_pretrained(name: string, options: object): Promise<Loaded> };

export interface Runtime extends Record<Head, Loader<Network>> {
  env: Env;
  AutoTokenizer: Loader<Tokenizer>;
  Tensor: new (type: 'int64', data: BigInt64Array, dims: number[]) => Tensor<BigInt64Array>;
}
