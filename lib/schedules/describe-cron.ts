// Apart from cron.ts, which every client imports, because cronstrue is slow to load.
import cronstrue from 'cronstrue';

/** A cron in words, such as `At 02:30, Monday through Friday`. */
export function describeCron(cron: string): string {
  const words = cronstrue.toString(cron, { use24HourTimeFormat: true, throwExceptionOnParseError: false });
  if (words.startsWith('An error')) return cron;
  return /^At [\d:]+( and [\d:]+)?$/.test(words) ? `${words}, every day` : words;
}
