import { type RouteProps, requireSession } from '@/app/request.ts';
import { FailuresScreen } from '@/components/failures/failures-screen.tsx';

export const metadata = { title: 'Failures' };

export default async function Page(props: RouteProps) {
  await requireSession('/failures', props);
  return <FailuresScreen />;
}
