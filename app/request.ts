import { headers } from 'next/headers';
import { forbidden, redirect } from 'next/navigation';
import { cache } from 'react';
import { signInPath, withQuery } from '@/components/data/paths.ts';
import { actorFrom } from '@/lib/auth/session.ts';
import { hasRole, type Role } from '@/lib/operations/operation.ts';

/** What Next hands a page. */
export interface RouteProps<Param extends string = never> {
  params: Promise<Record<Param, string>>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

/** Who is asking, looked up once per request. */
export const currentActor = cache(async () => actorFrom(await headers()));

/** Every page calls this first: a layout is not run again on navigation, and does not know where to return to. */
export async function requireSession(
  path: string,
  { searchParams }: RouteProps,
  role: Role = 'viewer',
): Promise<void> {
  const actor = await currentActor();
  if (!actor) redirect(signInPath(withQuery(path, await searchParams)));
  if (!hasRole(actor.role, role)) forbidden();
}

/** The queue, group or pool that a page's address names; `limitedPath` writes such addresses. */
export async function nameFrom({ params, searchParams }: RouteProps<'name'>): Promise<string> {
  const segment = decodeURIComponent((await params).name);
  const { name } = await searchParams;
  return segment === '-' && typeof name === 'string' ? name : segment;
}
