import { setTimeout as sleep } from 'node:timers/promises';
import { checkListening } from '../lib/database/listening.ts';
import { connect, isPooled } from '../lib/db/connect.ts';
import { log } from './log.ts';
import type { Stoppable } from './repeat.ts';

/** Saying LISTEN again changes nothing, but finds a connection that has gone silent, which is then replaced. */
const heartbeatMs = 10_000;
const retryMs = 1000;

/**
 * Passes on the database's notifications, a burst as one. They only shorten a wait: workers also poll, so
 * nothing depends on them. While there can be none, as behind a transaction pooler, it says `poll` every second,
 * so that workers look at their schedules more often than they otherwise do.
 */
export function listen(databaseUrl: string, notify: (topic: string) => void): Stoppable {
  const pending = new Set<string>();
  const heard = (topic: string) => {
    if (pending.has(topic)) return;
    pending.add(topic);
    setImmediate(() => {
      pending.delete(topic);
      notify(topic);
    });
  };

  let [listening, stopped] = [false, false];
  let rest = new AbortController();
  const sql = connect(databaseUrl, {
    maxConnections: 1,
    deadlineSeconds: 5,
    onNotify: (_channel, topic) => heard(topic),
    onClose() {
      listening = false;
      rest.abort();
    },
  });
  const polling = setInterval(() => listening || heard('poll'), retryMs);

  const ended = (async () => {
    let possible: boolean | undefined;
    while (!stopped) {
      try {
        // In transaction mode, LISTEN would stay behind on connections that the application gets next.
        possible ??= !(await isPooled(sql)) || (await checkListening(sql)).working;
        if (!possible) return await sql.end({ timeout: 1 });
        await sql`listen weir`;
        if (!listening) for (const missed of ['work', 'cancel', 'schedules']) heard(missed);
        listening = true;
      } catch (error) {
        log.debug({ error }, 'Not listening; workers poll meanwhile');
      }
      rest = new AbortController();
      if (!stopped)
        await sleep(listening ? heartbeatMs : retryMs, undefined, { signal: rest.signal }).catch(() => {});
    }
  })();

  return {
    async stop() {
      stopped = true;
      clearInterval(polling);
      rest.abort();
      await Promise.all([sql.end({ timeout: 0 }), ended]);
    },
  };
}
