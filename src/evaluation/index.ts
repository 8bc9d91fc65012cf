export { type Dataset, type DatasetItem, loadDataset } from './dataset.js';
export { type EvaluateOptions, type Evaluation, evaluate } from './evaluate.js';
export { formatRun, type Judgements, type Metrics, type Run, scoreRun } from './metrics.js';
