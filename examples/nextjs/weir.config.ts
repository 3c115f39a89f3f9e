import { eq } from 'drizzle-orm';
import { defineConfig, defineJob, PermanentError } from 'weir-queue';
import { z } from 'zod';
import { db } from './server/db';
import { users } from './server/schema';

const sendWelcome = defineJob('send-welcome', {
  input: z.object({ userId: z.int() }),
  queue: 'mail',
  async run({ userId }, { log }): Promise<void> {
    const [user] = await db.select().from(users).where(eq(users.id, userId));
    if (!user) throw new PermanentError(`User ${userId} does not exist.`);
    // Call your mail provider here, with ctx.idempotencyKey.
    log.info(`Welcome, ${user.email}!`);
    await db.update(users).set({ welcomedAt: new Date() }).where(eq(users.id, userId));
  },
});

export default defineConfig({ jobs: [sendWelcome], queues: { mail: { costBudget: 5 } } });
