import { type RouteProps, requireSession } from '@/app/request.ts';
import { BatchScreen } from '@/components/batches/batch-screen.tsx';
import { batchPath } from '@/components/data/paths.ts';

export const metadata = { title: 'Batch' };

export default async function Page(props: RouteProps<'id'>) {
  const id = decodeURIComponent((await props.params).id);
  await requireSession(batchPath(id), props);
  return <BatchScreen id={id} />;
}
