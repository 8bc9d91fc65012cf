import { type TracingChannel, tracingChannel } from 'node:diagnostics_channel';

/** A tracing channel. While it has no subscriber, work runs as it is and no context is made. */
class Trace {
  private readonly channel: TracingChannel;

  constructor(name: string) {
    this.channel = tracingChannel(name);
  }

  now<Result>(context: () => object, run: () => Result): Result {
    return this.channel.hasSubscribers ? this.channel.traceSync(run, context()) : run();
  }

  later<Result>(context: () => object, run: () => Promise<Result>): Promise<Result> {
    return this.channel.hasSubscribers ? this.channel.tracePromise(run, context()) : run();
  }
}

export const searchTrace = new Trace('numen.search');
export const commitTrace = new Trace('numen.commit');
export const mergeTrace = new Trace('numen.merge');
