// The program of the thread that runs the models. It is bundled by itself; see worker-source.ts.
import { createRequire } from 'node:module';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Channel } from './channel.js';
import { type Relay, relayedCache, relayedFetch } from './env-relay.js';
import { inferenceOn } from './inference.js';
import type { Runtime } from './runtime.js';

const runtime: Runtime = createRequire(workerData.runtimePath)(workerData.runtimePath);

const functions = {
  ...inferenceOn(runtime),

  async configure(settings: Record<string, unknown>): Promise<void> {
    Object.assign(runtime.env, settings);
  },

  /** Says that no native code is running, and starts none until the process ends. */
  async park(parked: Int32Array): Promise<void> {
    Atomics.store(parked, 0, 1);
    Atomics.notify(parked, 0);
    Atomics.wait(parked, 0, 1);
  },
};

export type WorkerFunctions = typeof functions;

const program = new Channel<Relay>(parentPort as MessagePort, functions);
runtime.env.fetch = relayedFetch(program);
runtime.env.customCache = relayedCache(program);
