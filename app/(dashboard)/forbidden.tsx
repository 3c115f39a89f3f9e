import { Card } from '@/components/ui/card.tsx';
import { Empty } from '@/components/ui/states.tsx';

export default function Forbidden() {
  return (
    <>
      <h1 className="font-semibold text-xl leading-8 tracking-tight">Admins only</h1>
      <Card>
        <Empty title="This screen needs the admin role">
          Ask an admin to make the change, or to change your role.
        </Empty>
      </Card>
    </>
  );
}
