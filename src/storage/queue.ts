/** Runs tasks one at a time, in call order. A task that finds the queue empty starts at once. */
export class Queue {
  private busy = false;
  private waiting: (() => void)[] = [];
  private next = 0;

  async run<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    if (this.busy) await new Promise<void>((resolve) => this.waiting.push(resolve));
    this.busy = true;
    try {
      const result = task();
      return result instanceof Promise ? await result : result;
    } finally {
      this.busy = this.next < this.waiting.length;
      if (this.busy) this.waiting[this.next++]();
      // Dropped in bulk, since `shift` on a long list copies it each time.
      if (this.next > 0 && this.next * 2 >= this.waiting.length) {
        this.waiting = this.waiting.slice(this.next);
        this.next = 0;
      }
    }
  }
}
