import { none } from './format.ts';

/** A cell with no value. */
export const blank = <span className="text-muted">{none}</span>;
