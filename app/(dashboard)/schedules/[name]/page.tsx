import { nameFrom, type RouteProps, requireSession } from '@/app/request.ts';
import { ScheduleScreen } from '@/components/schedules/schedule-screen.tsx';

export const metadata = { title: 'Schedule' };

export default async function Page(props: RouteProps<'name'>) {
  await requireSession(`/schedules/${(await props.params).name}`, props);
  return <ScheduleScreen name={await nameFrom(props)} />;
}
