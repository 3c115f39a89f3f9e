import { type RouteProps, requireSession } from '@/app/request.ts';
import { RunsScreen } from '@/components/runs/runs-screen.tsx';

export const metadata = { title: 'Workflows' };

export default async function Page(props: RouteProps) {
  await requireSession('/workflows', props);
  return <RunsScreen kind="workflow" />;
}
