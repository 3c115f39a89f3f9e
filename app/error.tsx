'use client';

import { useEffect } from 'react';
import { hasStatus, request } from '@/components/data/api.ts';
import { Doorway } from '@/components/shell/doorway.tsx';
import { Button } from '@/components/ui/button.tsx';

/** Reloads when an outage ends. A page that failed for another reason is left alone, or it would loop. */
function useReloadAfterOutage(): void {
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let shown = true;
    async function check(wasDown: boolean): Promise<void> {
      const down = await request('GET', '/api/v1/me').then(
        () => false,
        (error) => !hasStatus(error, 401),
      );
      if (shown && down) timer = setTimeout(check, 2_000, true);
      else if (shown && wasDown) location.reload();
    }
    void check(false);
    return () => {
      shown = false;
      clearTimeout(timer);
    };
  }, []);
}

export default function ErrorPage() {
  useReloadAfterOutage();
  return (
    <Doorway
      title="This page could not be loaded"
      lead="If the dashboard cannot reach its database, the page comes back when the database does. Its log has the cause."
    >
      <Button size="large" onClick={() => location.reload()}>
        Try again
      </Button>
    </Doorway>
  );
}
