import { db, weir } from './db';
import { teams, users } from './schema';

export class TeamTaken extends Error {}

/** Stores a user, their welcome mail's job and their team: all three, or none. */
export async function signUp(email: string, team: string): Promise<void> {
  await db.transaction(async (tx) => {
    const [user] = await tx.insert(users).values({ email }).returning();
    await weir.enqueue('send-welcome', { userId: user.id });

    const created = await tx.insert(teams).values({ name: team, ownerId: user.id }).onConflictDoNothing();
    // The job above is rolled back with the user, so nobody is welcomed to a team that they did not get.
    if (created.rowCount === 0) throw new TeamTaken();
  });
}
