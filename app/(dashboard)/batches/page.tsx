import { type RouteProps, requireSession } from '@/app/request.ts';
import { BatchesScreen } from '@/components/batches/batches-screen.tsx';

export const metadata = { title: 'Batches' };

export default async function Page(props: RouteProps) {
  await requireSession('/batches', props);
  return <BatchesScreen />;
}
