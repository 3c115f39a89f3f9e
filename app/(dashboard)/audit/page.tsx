import { type RouteProps, requireSession } from '@/app/request.ts';
import { AuditScreen } from '@/components/audit/audit-screen.tsx';

export const metadata = { title: 'Audit log' };

export default async function Page(props: RouteProps) {
  await requireSession('/audit', props);
  return <AuditScreen />;
}
