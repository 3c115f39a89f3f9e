/** What kind of mistake an error reports; the HTTP API and the CLI derive their status from it. */
export type ErrorCode =
  'invalid' | 'not_found' | 'conflict' | 'over_budget' | 'unauthorized' | 'forbidden' | 'unavailable';

/** An error written for the user: it says what was wrong, with which value, and what to do. */
export class WeirError extends Error {
  override readonly name = 'WeirError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
