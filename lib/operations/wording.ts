import bytes from 'bytes';
import ms from 'ms';

/** A number with thousands separators. */
export function figure(value: number): string {
  // Limits are written into messages on import, and loading a locale for them would cost every process 7 MB.
  return Number.isSafeInteger(value)
    ? String(value).replace(/\B(?=(\d{3})+$)/g, ',')
    : value.toLocaleString('en');
}

/** A number and its noun, such as `1 job` or `1,200 jobs`. */
export function counted(value: number, noun: string): string {
  return `${figure(value)} ${noun}${value === 1 ? '' : 's'}`;
}

/** The verb that agrees with a count. */
export function isOrAre(count: number): string {
  return count === 1 ? 'is' : 'are';
}

/** An amount of memory, such as `512 MB` or `1.5 GB`. */
export function memory(byteCount: number): string {
  return `${bytes(Math.max(0, byteCount), { decimalPlaces: 1, unitSeparator: ' ' })}`;
}

/** A rough length of time, such as `5 minutes`. */
export function roughly(milliseconds: number): string {
  return ms(Math.max(1000, milliseconds), { long: true });
}
