import { sql } from 'drizzle-orm';
import { type BatchSummary, type Client, defineJob } from 'weir-queue';
import { z } from 'zod';
import { db } from './database.ts';
import { callProvider } from './provider.ts';

/** Stands in for the application's own migrations. */
export async function createLoyaltyTable(): Promise<void> {
  await db.$client`
    create table if not exists weir_demo.credits (
      round text not null, customer integer not null, cents integer not null
    )`;
}

/** Pays one customer's reward. However often it runs, there is one credit, one payout and at most one message. */
export const payReward = defineJob('pay-reward', {
  input: z.object({ tenant: z.string(), round: z.string(), customer: z.int(), cents: z.int() }),
  queue: 'rewards',
  concurrencyLimit: 4,
  tags: ({ tenant }) => [tenant],
  backoff: '2s',
  maxAttempts: 2,
  async run({ tenant, round, customer, cents }, { once, log, progress, idempotencyKey, signal, weir }) {
    const reward = `${round}:${customer}`;

    // Our own write: the record commits with it.
    await db.transaction(async (tx) => {
      const credit = async () => {
        await tx.execute(sql`insert into weir_demo.credits values (${round}, ${customer}, ${cents})`);
      };
      await once(`credit:${reward}`, credit, { tx });
      // However many credits arrive before it starts, the balance is added up once.
      await weir.enqueue(addUpCredits, { round }, { tx, uniqueKey: round, delay: '5s' });
    });
    log('Credited', { customer, cents });
    progress(1 / 3);

    // A provider that takes a key: a retry sends the same one, and after a success nothing is sent.
    const payout = await once(`payout:${reward}`, () =>
      callProvider('/invoices', { taxId: null, cents, idempotencyKey }, signal),
    );
    log('Paid out', { payout });
    progress(2 / 3);

    // A provider that takes none, where twice is worse than never.
    const message = { to: `customer${customer}@example.com`, subject: `${tenant} has sent you a reward` };
    await once(`message:${reward}`, () => callProvider('/mail', message, signal), { atMostOnce: true });
    progress(1);
    return { payout };
  },
});

export const addUpCredits = defineJob('add-up-credits', {
  input: z.object({ round: z.string() }),
  queue: 'rewards',
  async run({ round }) {
    const [total] = await db.$client`
      select count(*)::int as credits, sum(cents)::int as cents from weir_demo.credits where round = ${round}`;
    return { ...total };
  },
});

export const reportRewards = defineJob('report-rewards', {
  queue: 'mail',
  async run({ name, completed, total }: BatchSummary, { signal }) {
    const subject = `${name}: ${completed} of ${total} paid`;
    return { messageId: await callProvider('/mail', { to: 'finance@example.com', subject }, signal) };
  },
});

/** Rewards a tenant's customers as one batch. Asked twice in a minute, it makes only one. */
export function rewardCustomers(weir: Client, tenant: string, customers: number) {
  const round = `${tenant} ${new Date().toISOString().slice(0, 16)}`;
  const rewards = Array.from({ length: customers }, (_, index) => ({
    tenant,
    round,
    customer: 1000 + index,
    cents: 500,
  }));
  return weir.enqueueBatch(payReward, rewards, {
    name: `Rewards for ${tenant}`,
    idempotencyKey: round,
    onFinish: reportRewards,
  });
}
