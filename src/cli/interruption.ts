const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/**
 * Runs a task that Ctrl-C or SIGTERM aborts. Once it has tidied up, the process ends by that signal, as a shell expects.
 * A second signal ends it at once.
 */
export async function interruptibly(task: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  let received: NodeJS.Signals | undefined;
  const stopListening = (): void => {
    for (const name of SIGNALS) process.off(name, interrupt);
  };
  const interrupt = (name: NodeJS.Signals): void => {
    received = name;
    stopListening();
    controller.abort();
  };
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    await task(controller.signal);
  } finally {
    stopListening();
    if (received) process.kill(process.pid, received);
  }
}
