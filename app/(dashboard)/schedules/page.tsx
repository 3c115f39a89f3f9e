import { type RouteProps, requireSession } from '@/app/request.ts';
import { SchedulesScreen } from '@/components/schedules/schedules-screen.tsx';

export const metadata = { title: 'Schedules' };

export default async function Page(props: RouteProps) {
  await requireSession('/schedules', props);
  return <SchedulesScreen />;
}
