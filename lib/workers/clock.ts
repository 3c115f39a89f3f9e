// `performance` is read first, because its first use takes milliseconds to load it.
const origin = -performance.now() + Number(process.hrtime.bigint()) / 1e6;

/** Milliseconds on a clock that never jumps and that all threads and processes of one host share. */
export function monotonicMs(): number {
  return origin + performance.now();
}
