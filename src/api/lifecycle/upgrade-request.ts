import type { FeedOptions } from '../../indexing/document-feed.js';
import { checkOptions, checkSignal, wrongOption } from '../options/checks.js';

export function checkUpgrade(given: unknown): FeedOptions {
  const { signal, onProgress } = checkOptions(given, ['signal', 'onProgress'], 'upgrade');
  if (onProgress !== undefined && typeof onProgress !== 'function')
    throw wrongOption('onProgress', 'a function', onProgress);
  return { signal: checkSignal(signal), onProgress: onProgress as FeedOptions['onProgress'] };
}
