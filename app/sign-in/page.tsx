import { redirect } from 'next/navigation';
import { currentActor, type RouteProps } from '@/app/request.ts';
import { localPath } from '@/components/data/paths.ts';
import { SignInScreen } from '@/components/sign-in/sign-in-screen.tsx';
import { readOidcSettings } from '@/lib/auth/oidc-settings.ts';

export const metadata = { title: 'Sign in' };

export default async function Page({ searchParams }: RouteProps) {
  const { next, error } = await searchParams;
  const destination = localPath(next);
  if (await currentActor()) redirect(destination);
  return (
    <SignInScreen destination={destination} error={error?.toString()} provider={readOidcSettings()?.label} />
  );
}
