import { api } from '../data/api.ts';
import { poolPath } from '../data/paths.ts';
import { Confirm } from '../shell/confirm.tsx';
import { countOf, isolate } from '../ui/format.ts';
import { activeWorkers, type Pool } from './pool.ts';

/** Replaces every worker of a pool gracefully, after saying how many that is. */
export function RestartPool({ pool }: { pool: Pool }) {
  return (
    <Confirm
      label="Restart"
      disabled={pool.hosts.length === 0}
      question={`Restart pool ${isolate(pool.name)}?`}
      description="Fresh processes take over while the old ones finish their jobs. No job is interrupted or spends an attempt."
      confirm={`Restart ${countOf(activeWorkers(pool).length, 'worker')}`}
      run={() => api.post(poolPath(pool.name, '/restart'))}
      done={`Restarting ${isolate(pool.name)}. Running jobs will finish.`}
    />
  );
}
