import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectBeside, type Sql } from '../db/connect.ts';
import { monotonicMs } from '../workers/clock.ts';
import type { Listening } from './types.ts';

const channel = 'weir_probe';
const patienceMs = 3000;
const keptMs = 15_000;

const probes = new WeakMap<Sql, { at: number; result: Promise<Listening> }>();

/** Whether LISTEN works over this pool. A probe takes a connection, so a screen that polls gets the last one's result. */
export function checkListening(sql: Sql): Promise<Listening> {
  const last = probes.get(sql);
  if (last && monotonicMs() - last.at < keptMs) return last.result;
  const entry = { at: monotonicMs(), result: last?.result ?? probe(sql) };
  if (last) {
    void probe(sql).then((result) => {
      entry.result = Promise.resolve(result);
    });
  }
  probes.set(sql, entry);
  return entry.result;
}

/** A pooler in transaction mode accepts LISTEN and then passes nothing on, so only a round trip tells. */
async function probe(sql: Sql): Promise<Listening> {
  const token = randomUUID();
  const done = new AbortController();
  const broken: Listening = { working: false };
  let sentAt = 0;
  const { promise: heard, resolve: settle } = Promise.withResolvers<Listening>();
  // A connection that was kept from the last probe could have gone silent since.
  const listener = connectBeside(sql, {
    maxConnections: 1,
    onNotify(_channel, payload) {
      if (payload === token) settle({ working: true, roundTripMs: Math.round(monotonicMs() - sentAt) });
    },
  });
  listener`listen ${listener(channel)}`
    .then(() => {
      sentAt = monotonicMs();
      return sql.notify(channel, token);
    })
    .catch(() => settle(broken));
  const result = await Promise.race([heard, sleep(patienceMs, broken, { signal: done.signal })]);
  done.abort();
  // A pooler would keep the session, still listening.
  listener`unlisten ${listener(channel)}`.catch(() => {});
  void listener.end({ timeout: 1 });
  return result;
}
