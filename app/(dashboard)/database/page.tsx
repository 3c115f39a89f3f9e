import { type RouteProps, requireSession } from '@/app/request.ts';
import { DatabaseScreen } from '@/components/database/database-screen.tsx';

export const metadata = { title: 'Database' };

export default async function Page(props: RouteProps) {
  await requireSession('/database', props);
  return <DatabaseScreen />;
}
