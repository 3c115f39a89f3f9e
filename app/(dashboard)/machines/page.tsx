import { type RouteProps, requireSession } from '@/app/request.ts';
import { RunsScreen } from '@/components/runs/runs-screen.tsx';

export const metadata = { title: 'Machines' };

export default async function Page(props: RouteProps) {
  await requireSession('/machines', props);
  return <RunsScreen kind="machine" />;
}
