import { desc } from 'drizzle-orm';
import { db, weir } from '../server/db';
import { users } from '../server/schema';

export default async function Page({ searchParams }: { searchParams: Promise<{ taken?: string }> }) {
  const { taken } = await searchParams;
  const [newest, waiting] = await Promise.all([
    db.select().from(users).orderBy(desc(users.id)).limit(20),
    weir.jobs.list({ queue: 'mail', state: 'waiting', limit: 1 }),
  ]);
  const [job] = waiting.items;
  return (
    <main>
      <h1>Start a team</h1>
      <form method="post" action="/api/sign-ups" style={{ display: 'flex', flexWrap: 'wrap', gap: '0.5rem' }}>
        <input name="email" type="email" aria-label="Email" placeholder="Email" required />
        <input name="team" aria-label="Team" placeholder="Team" maxLength={100} required />
        <button type="submit">Sign up</button>
      </form>
      {taken && <p role="alert">That team exists, so neither the user nor the job was stored.</p>}
      {job && <p>Mail is waiting. {(await weir.jobs.explain(job.id)).message}</p>}
      <ul>
        {newest.map(({ id, email, welcomedAt }) => (
          <li key={id}>{`${email}: ${welcomedAt ? 'welcomed' : 'not welcomed yet'}`}</li>
        ))}
      </ul>
    </main>
  );
}
