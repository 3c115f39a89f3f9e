import { type RouteProps, requireSession } from '@/app/request.ts';
import { AccessScreen } from '@/components/access/access-screen.tsx';
import { readOidcSettings } from '@/lib/auth/oidc-settings.ts';

export const metadata = { title: 'Access' };

export default async function Page(props: RouteProps) {
  await requireSession('/access', props, 'admin');
  return <AccessScreen provider={readOidcSettings()?.label} />;
}
