/** One check's result. A `fail` stops work or risks losing it; a `warn` does neither yet. */
export interface Check {
  name: string;
  status: 'ok' | 'warn' | 'fail';
  /** What was found and, unless all is well, what to do. */
  message: string;
}

/** Makes the results of the check with this name. */
export function check(name: string): Record<Check['status'], (message: string) => Check> {
  const as = (status: Check['status']) => (message: string) => ({ name, status, message });
  return { ok: as('ok'), warn: as('warn'), fail: as('fail') };
}
