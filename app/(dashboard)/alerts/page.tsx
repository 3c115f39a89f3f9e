import { type RouteProps, requireSession } from '@/app/request.ts';
import { AlertsScreen } from '@/components/alerts/alerts-screen.tsx';

export const metadata = { title: 'Alerts' };

export default async function Page(props: RouteProps) {
  await requireSession('/alerts', props);
  return <AlertsScreen />;
}
