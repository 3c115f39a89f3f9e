import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/**
 * Gives back to the system what loading the code left behind, some 15 MB. Left to itself, V8 does that only after
 * many seconds of rest, if at all. It stops the process for some tens of milliseconds.
 */
export function shedGarbage(): void {
  // Only contexts that are made while the flag is on get the function, so the application's globals stay as they are.
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as NodeJS.GCFunction;
  setFlagsFromString('--no-expose-gc');
  collect({ type: 'major', execution: 'sync', flavor: 'last-resort' });
}
