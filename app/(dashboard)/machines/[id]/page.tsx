import { type RouteProps, requireSession } from '@/app/request.ts';
import { machinePath } from '@/components/data/paths.ts';
import { RunScreen } from '@/components/runs/run-screen.tsx';

export const metadata = { title: 'Machine' };

export default async function Page(props: RouteProps<'id'>) {
  const id = decodeURIComponent((await props.params).id);
  await requireSession(machinePath(id), props);
  return <RunScreen kind="machine" id={id} />;
}
