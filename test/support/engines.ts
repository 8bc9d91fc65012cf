import { engineInfo } from '../../src/index.js';

const info = engineInfo();
// A run that is meant for one kernel must not pass on another.
const { NUMEN_EXPECT_KERNEL: expected = info.kernel } = process.env;
if (info.kernel !== expected) throw new Error(`The kernel is ${info.kernel}, not ${expected}. ${info.reason ?? ''}`);

export const hasAddon = info.engine === 'native';
export const ENGINES = hasAddon ? (['native', 'fallback'] as const) : (['fallback'] as const);

/** The fallback, and then each kernel that this CPU runs. */
export const VARIANTS = ['fallback', ...(hasAddon ? info.kernels : [])];

/** An index or an encoder keeps the kernel that was set when it was created. */
export function onVariant(variant, create) {
  const before = process.env.NUMEN_KERNEL;
  process.env.NUMEN_KERNEL = variant;
  try {
    return create(variant === 'fallback' ? 'fallback' : 'native');
  } finally {
    if (before === undefined) delete process.env.NUMEN_KERNEL;
    else process.env.NUMEN_KERNEL = before;
  }
}
