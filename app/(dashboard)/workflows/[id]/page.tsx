import { type RouteProps, requireSession } from '@/app/request.ts';
import { workflowPath } from '@/components/data/paths.ts';
import { RunScreen } from '@/components/runs/run-screen.tsx';

export const metadata = { title: 'Workflow' };

export default async function Page(props: RouteProps<'id'>) {
  const id = decodeURIComponent((await props.params).id);
  await requireSession(workflowPath(id), props);
  return <RunScreen kind="workflow" id={id} />;
}
