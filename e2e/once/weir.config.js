// Handlers that move money and send messages, for workers that get killed. They note each step in the database.
import { setTimeout as sleep } from 'node:timers/promises';
import postgres from 'postgres';
import { defineConfig, defineJob } from 'weir-queue';

const sql = postgres(process.env.DATABASE_URL, { max: 5 });

const charge = defineJob('charge', {
  maxAttempts: 100,
  backoff: 1,
  async run({ order }, { once }) {
    await sql.begin(async (tx) => {
      await once(order, () => tx`insert into ledger values (${order})`, { tx });
      await sleep(Math.random() * 10);
    });
    // A kill here is the one that would charge twice.
    await sleep(30 + Math.random() * 60);
  },
});

const text = defineJob('text', {
  async run({ order, atMostOnce }, { once }) {
    const send = async () => {
      const [{ earlier }] = await sql`
        with sent as (insert into sends values (${order}, ${process.pid}))
        select count(*)::int as earlier from sends where order_id = ${order}`;
      if (earlier === 0) await new Promise(() => {});
    };
    await once(order, send, { atMostOnce });
  },
});

export default defineConfig({
  jobs: [charge, text, defineJob('settled', { run() {} })],
  pools: { main: { minWorkers: 2, maxWorkers: 2, concurrency: 10 } },
  systemMemory: false,
  lease: '3s',
});
