import { WeirError } from '../errors.ts';

/** Counts calls that are under way, so that a commit or a close can wait for them. */
// It never touches their promises: that would mark a rejection as handled, and hide a job that was not stored.
export class Pending {
  #count = 0;
  #closed = false;
  #emptied: PromiseWithResolvers<void> | undefined;

  get isEmpty(): boolean {
    return this.#count === 0;
  }

  add(): void {
    if (this.#closed)
      throw new WeirError('invalid', 'This client is closed. Make another with createClient.');
    this.#count++;
  }

  done(): void {
    if (--this.#count > 0) return;
    this.#emptied?.resolve();
    this.#emptied = undefined;
  }

  /** Refuses further calls, and waits for those under way. */
  close(): Promise<void> {
    this.#closed = true;
    return this.emptied();
  }

  /** Resolves when the count next is zero. */
  async emptied(): Promise<void> {
    if (this.isEmpty) return;
    this.#emptied ??= Promise.withResolvers();
    await this.#emptied.promise;
  }
}
