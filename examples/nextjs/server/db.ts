import { drizzle } from 'drizzle-orm/node-postgres';
import { createClient } from 'weir-queue';
// Only its type: routes enqueue by name, and so load no handler.
import type config from '../weir.config';

// Neither connects before its first call, so `next build` needs no database.
export const weir = createClient<typeof config>();

/** Whatever is enqueued inside `db.transaction()` commits or rolls back with it. */
export const db = weir.wrap(drizzle({ connection: { connectionString: process.env.DATABASE_URL } }));
