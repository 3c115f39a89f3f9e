import { z } from 'zod';
import { oneOf } from '../config/fields.ts';
import { roles } from '../operations/operation.ts';

/** The user behind a link that names nobody. It starts with no password, so only links sign it in. */
export const LOCAL_ADMIN = 'admin@weir.localhost';

/** An email address, in the form that it is stored in. */
export const email = z
  .string('must be an email address')
  .trim()
  .toLowerCase()
  .pipe(z.email('must be an email address').max(254, 'must be at most 254 characters'));

/** A user's or a token's role. */
export const role = oneOf(roles);
