// Preloaded with NODE_OPTIONS, it sets the wall clock of a process and its children off by CLOCK_SKEW_MS.
const skewMs = Number(process.env.CLOCK_SKEW_MS);
const trueNow = Date.now;
const now = () => trueNow() + skewMs;

Date.now = now;
globalThis.Date = new Proxy(Date, {
  construct: (target, given, made) => Reflect.construct(target, given.length === 0 ? [now()] : given, made),
});
Object.defineProperty(performance, 'timeOrigin', { value: performance.timeOrigin + skewMs });
