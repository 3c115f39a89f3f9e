'use client';

import type { GroupStatus } from '@/lib/overview/types.ts';
import { limitedColumns } from '../limits/columns.tsx';
import { LimitedList } from '../limits/limited-list.tsx';
import { NoGroups } from './no-groups.tsx';

const { name, heldBack, waiting, running, oldest, budget, actions } = limitedColumns('group');
const columns = [name, heldBack, waiting, running, oldest, { ...budget, width: 'w-40 @4xl:w-72' }, actions];

/** Every group that has work or settings. */
export function GroupsScreen() {
  return (
    <LimitedList<GroupStatus> scope="group" columns={columns} empty={<NoGroups title="No groups yet" />} />
  );
}
