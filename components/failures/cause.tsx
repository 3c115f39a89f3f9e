import type { Cause } from '@/lib/failures/types.ts';
import type { Wire } from '../data/api.ts';
import { namedPath } from '../data/paths.ts';
import { RetryFailed } from '../jobs/retry-failed.tsx';
import type { ButtonProps } from '../ui/button.tsx';

/** A cause's path, the same for its screen and under the API. */
export const causePath = (id: string): string => namedPath('failures', id);

/** Retries the jobs that are failed of one cause. */
export function RetryCause({ cause, ...button }: { cause: Wire<Cause>; sampled?: boolean } & ButtonProps) {
  const subject = (
    <p className="wrap-anywhere line-clamp-4">
      <bdi className="font-medium">{cause.name}</bdi> <span className="text-muted">failed with</span>{' '}
      <bdi className="font-mono text-xs">{cause.message}</bdi>
    </p>
  );
  return <RetryFailed filter={{ cause: cause.id }} subject={subject} {...button} />;
}
