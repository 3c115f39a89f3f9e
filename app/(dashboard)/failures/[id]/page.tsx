import { type RouteProps, requireSession } from '@/app/request.ts';
import { namedPath } from '@/components/data/paths.ts';
import { CauseScreen } from '@/components/failures/cause-screen.tsx';

export const metadata = { title: 'Cause of failure' };

export default async function Page(props: RouteProps<'id'>) {
  const id = decodeURIComponent((await props.params).id);
  await requireSession(namedPath('failures', id), props);
  return <CauseScreen id={id} />;
}
