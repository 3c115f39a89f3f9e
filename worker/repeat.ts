/** Something that runs in the background until it is told to stop. */
export interface Stoppable {
  stop(): Promise<void>;
}

/** A pass that is made again and again. */
export interface Loop extends Stoppable {
  /** Cuts short the pause under way, if there is one. */
  wake(): void;
}

/**
 * Runs `pass` now and again after each pause, never overlapping. A failed pass is reported, and the next runs.
 * An endless pause lasts until `wake`.
 */
export function repeat(
  pauseMs: number | (() => number),
  pass: () => Promise<unknown>,
  onError: (error: unknown) => void,
): Loop {
  let stopped = false;
  let wake = () => {};
  const pause = (resolve: () => void) => {
    const forMs = typeof pauseMs === 'number' ? pauseMs : pauseMs();
    const timer = Number.isFinite(forMs) ? setTimeout(resolve, Math.max(1, Math.ceil(forMs))) : undefined;
    wake = () => {
      clearTimeout(timer);
      resolve();
    };
  };
  const ended = (async () => {
    while (!stopped) {
      await pass().catch(onError);
      if (!stopped) await new Promise<void>(pause);
    }
  })();
  return {
    wake: () => wake(),
    stop() {
      stopped = true;
      wake();
      return ended;
    },
  };
}
