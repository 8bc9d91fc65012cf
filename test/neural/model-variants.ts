// Makes folders of one real model, with other descriptions and outputs.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../support/index.js';
import { ROOT } from '../support/processes.js';

export const MODEL = 'Xenova/all-MiniLM-L6-v2';
export const DOWNLOADED = `${ROOT}test/neural/node_modules/@huggingface/transformers/.cache/${MODEL}`;
/** As long as `last_hidden_state`, so that it can overwrite that in the file. */
const HIDDEN = 'some_other_output';

// Protocol buffers, in which a message that follows another adds to it.
const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)]);
const integer = (number, value) => [...varint(number * 8), ...varint(value)];
function field(number, content) {
  const bytes = Buffer.from(content);
  return [...varint(number * 8 + 2), ...varint(bytes.length), ...bytes];
}
const attribute = (name, value) =>
  field(5, [
    ...field(1, name),
    ...(Array.isArray(value)
      ? [...integer(8, value[0]), ...integer(20, 7)]
      : [...integer(3, value), ...integer(20, 2)]),
  ]);
const node = (operator, inputs, output, attributes = {}) =>
  field(1, [
    ...inputs.flatMap((input) => field(1, input)),
    ...field(2, output),
    ...field(4, operator),
    ...Object.entries(attributes).flatMap(([name, value]) => attribute(name, value)),
  ]);
const floatOutput = (name) => field(12, [...field(1, name), ...field(2, field(1, integer(1, 1)))]);

/** `sentence_embedding` is the least value of each dimension, twice: like no pooling, and of another length. */
const nodesFor = (output) =>
  output === 'sentence_embedding'
    ? [
        ...node('ReduceMin', [HIDDEN], 'least', { axes: [1], keepdims: 0 }),
        ...node('Concat', ['least', 'least'], output, { axis: 1 }),
      ]
    : node('Identity', [HIDDEN], output);

/** A folder called `variant`, with the quantised weights as `model.onnx`. */
export function variantOf({ pooling, outputs = ['last_hidden_state'] }) {
  const folder = join(temporaryFolder(), 'variant');
  for (const name of ['onnx', '1_Pooling']) mkdirSync(join(folder, name), { recursive: true });
  for (const name of ['config.json', 'tokenizer.json', 'tokenizer_config.json'])
    cpSync(join(DOWNLOADED, name), join(folder, name));
  if (pooling)
    writeFileSync(join(folder, '1_Pooling/config.json'), JSON.stringify({ [`pooling_mode_${pooling}`]: true }));
  const network = readFileSync(join(DOWNLOADED, 'onnx/model_quantized.onnx'));
  for (let at = network.indexOf('last_hidden_state'); at >= 0; at = network.indexOf('last_hidden_state', at))
    network.write(HIDDEN, at);
  const graph = outputs.flatMap((output) => [...nodesFor(output), ...floatOutput(output)]);
  writeFileSync(join(folder, 'onnx/model.onnx'), Buffer.concat([network, Buffer.from(field(7, graph))]));
  return folder;
}
