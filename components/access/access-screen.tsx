'use client';

import { ScreenHeader } from '../shell/screen-header.tsx';
import { Card } from '../ui/card.tsx';
import { powers, roleNames } from './roles.tsx';
import { TokensCard } from './tokens-card.tsx';
import { UsersCard } from './users-card.tsx';

/** Who and what may open Weir. `provider` names single sign-on, if that is set up. */
export function AccessScreen({ provider }: { provider: string | undefined }) {
  return (
    <>
      <ScreenHeader title="Access" />
      <UsersCard provider={provider} />
      <TokensCard />
      <Card label="Roles">
        <dl className="grid divide-y @2xl:grid-cols-3 @2xl:divide-x @2xl:divide-y-0">
          {roleNames.map((role) => (
            <div key={role} className="px-4 py-3">
              <dt className="font-medium">{powers[role].title}</dt>
              <dd className="text-muted">{powers[role].may}</dd>
            </div>
          ))}
        </dl>
      </Card>
    </>
  );
}
