const whole = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const tenths = new Intl.NumberFormat('en-US', { maximumFractionDigits: 1 });
const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });
const clock = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const minutes = new Intl.DateTimeFormat('en-US', clock);
const seconds = new Intl.DateTimeFormat('en-US', { ...clock, second: '2-digit' });
const days = new Intl.DateTimeFormat('en-US', { month: 'short', day: 'numeric' });

/** Stands where there is no value. */
export const none = '–';

/** `1,840`; small rates keep a decimal, and the smallest never read as zero. */
export function formatNumber(value: number): string {
  if (value > 0 && value < 0.05) return '<0.1';
  return (value < 10 ? tenths : whole).format(value);
}

/** A limit, which may be `none`. */
export const formatLimit = (limit: number | null): string => (limit === null ? 'none' : formatNumber(limit));

/** `4.5k`, for axes. */
export const formatCompact = (value: number): string =>
  value < 1 ? String(Number(value.toPrecision(2))) : compact.format(value).replace('K', 'k');

/** `0.4%` from a fraction. */
export const formatPercent = (fraction: number): string => `${formatNumber(fraction * 100)}%`;

/** `1 job`, `214 jobs`. */
export const countOf = (count: number, noun: string): string =>
  `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;

/** `340 ms`, `1.2 s`, `42 min`, `3.5 h`, `2 d`. */
export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.round(Math.max(0, ms))} ms`;
  if (ms < 59_500) return `${formatNumber(ms / 1_000)} s`;
  if (ms < 3_570_000) return `${formatNumber(ms / 60_000)} min`;
  if (ms < 172_800_000) return `${formatNumber(ms / 3_600_000)} h`;
  return `${formatNumber(ms / 86_400_000)} d`;
}

/** `84 MB`, `1.5 GB`. As in the config, a kilobyte is 1,024 bytes. */
export function formatBytes(bytes: number): string {
  const megabytes = bytes / 2 ** 20;
  return megabytes < 1_023.5 ? `${formatNumber(megabytes)} MB` : `${formatNumber(megabytes / 1_024)} GB`;
}

/** A forecast, without more precision than it has. */
export const formatEstimate = (ms: number): string =>
  ms < 1_000 ? '<1 s' : formatDuration(Math.round(ms / 1_000) * 1_000);

/** `12 s ago` or `in 3 min`, in whole units so that it does not flicker. */
export function formatRelative(at: string, now: number): string {
  const distance = Math.abs(Date.parse(at) - now);
  if (distance < 1_000) return 'just now';
  // Whole days are used only from two on, or 38 hours would read as 24.
  const unit =
    distance >= 172_800_000 ? 86_400_000 : ([3_600_000, 60_000].find((size) => distance >= size) ?? 1_000);
  const text = formatDuration(Math.floor(distance / unit) * unit);
  return Date.parse(at) > now ? `in ${text}` : `${text} ago`;
}

/** `Jan 2`. */
export const formatDay = (at: string | number): string => days.format(new Date(at));

/** `13:52`, in the reader's zone. */
export const formatClock = (at: string | number): string => minutes.format(new Date(at));

/** The time, with its day unless that is today. */
export function formatTime(at: string | number, precision: 'minute' | 'second' = 'minute'): string {
  const date = new Date(at);
  const time = (precision === 'second' ? seconds : minutes).format(date);
  return date.toDateString() === new Date().toDateString() ? time : `${formatDay(at)}, ${time}`;
}

/** Keeps a right-to-left name from reordering the plain-text sentence around it, as `<bdi>` does in markup. */
export const isolate = (name: string): string => `\u2068${name}\u2069`;

/** `1 min 28 s` where `formatDuration` would round the seconds away. */
export function formatSpan(ms: number): string {
  const seconds = Math.round(ms / 1_000);
  if (seconds < 60 || seconds >= 600 || seconds % 60 === 0) return formatDuration(ms);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}
