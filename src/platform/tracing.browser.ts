// There are no tracing channels outside Node.
const run = <Result>(_context: () => object, work: () => Result): Result => work();
const untraced = { now: run, later: run };

export { untraced as searchTrace, untraced as commitTrace, untraced as mergeTrace };
