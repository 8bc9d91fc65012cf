import { SHARE_ENV, Worker } from 'node:worker_threads';
import { Channel } from './channel.js';
import { plainSettingsOf, relayTo } from './env-relay.js';
import type { Inference } from './inference.js';
import type { Env } from './runtime.js';
import type { WorkerFunctions } from './worker.js';
import { WORKER_SOURCE } from './worker-source.js';

/** In milliseconds, the longest that an exit waits for a run to end. */
const EXIT_PATIENCE = 30_000;

/** The thread that runs models. It keeps the process alive only while a call waits for it. */
export class ModelThread implements Inference {
  private static current: ModelThread | undefined;
  private readonly worker: Worker;
  private readonly channel: Channel<WorkerFunctions>;
  private failure: Error | undefined;

  /** All models share one, since each run uses every core anyway. */
  static shared(runtimePath: string, env: Env): ModelThread {
    if (!ModelThread.current || ModelThread.current.failure) ModelThread.current = new ModelThread(runtimePath, env);
    return ModelThread.current;
  }

  private constructor(
    runtimePath: string,
    private readonly env: Env,
  ) {
    // The program's flags are not passed on: `--input-type` would change how the source is read.
    this.worker = new Worker(WORKER_SOURCE, { eval: true, execArgv: [], env: SHARE_ENV, workerData: { runtimePath } });
    this.channel = new Channel(this.worker, relayTo(env));
    this.worker.on('error', (error) => this.fail(error));
    this.worker.on('exit', (code) => this.fail(new Error(`its thread ended with code ${code}`)));
    process.on('exit', this.park);
  }

  readonly load: Inference['load'] = async (request) => {
    await this.call('configure', plainSettingsOf(this.env));
    return this.call('load', request);
  };

  readonly countTokens: Inference['countTokens'] = (...args) => this.call('countTokens', ...args);

  readonly outputShapes: Inference['outputShapes'] = (handle) => this.call('outputShapes', handle);

  readonly run: Inference['run'] = (...args) => this.call('run', ...args);

  readonly unload: Inference['unload'] = (handle) => this.call('unload', handle);

  /** ONNX Runtime aborts the process if its thread is stopped in the middle of a run, as an exit would do. */
  private readonly park = (): void => {
    if (this.channel.isIdle) return;
    const parked = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    void this.channel.call('park', parked);
    Atomics.wait(parked, 0, 0, EXIT_PATIENCE);
  };

  private async call<Name extends keyof WorkerFunctions>(
    name: Name,
    ...args: Parameters<WorkerFunctions[Name]>
  ): Promise<Awaited<ReturnType<WorkerFunctions[Name]>>> {
    if (this.failure) throw this.failure;
    this.worker.ref();
    try {
      return await this.channel.call(name, ...args);
    } finally {
      if (this.channel.isIdle) this.worker.unref();
    }
  }

  private fail(error: Error): void {
    this.failure ??= error;
    this.channel.abandon(this.failure);
    process.off('exit', this.park);
  }
}
