import { countOf, formatBytes, formatNumber, none } from '../ui/format.ts';
import { MeterStat, Stat, StatStrip } from '../ui/stat-strip.tsx';
import {
  type Pool,
  queueShares,
  slotsMeter,
  strategyOf,
  strategyWords,
  sumOf,
  workersMeter,
} from './pool.ts';
import { verdictOf } from './verdict.ts';

/** A pool's headline figures, over all hosts. */
export function PoolStats({ pool }: { pool: Pool }) {
  const { hosts } = pool;
  const isRunning = hosts.length > 0;
  const measured = pool.workers.flatMap((worker) => worker.memoryBytes ?? []);
  // Demand is a moment older than the running jobs, so with slots to spare the difference is only noise.
  const hasSpare = ['enough', 'idle'].includes(verdictOf(pool).kind);
  const slotless = hasSpare ? 0 : sumOf(queueShares(pool), (queue) => queue.ready);
  const strategy = strategyOf(pool);
  return (
    <StatStrip>
      <MeterStat label="Workers" {...workersMeter(pool)} />
      <MeterStat label="Slots in use" {...slotsMeter(pool)} />
      <Stat label="Waiting for a slot" value={isRunning ? formatNumber(slotless) : none}>
        Could start now
      </Stat>
      <Stat
        label="Memory"
        value={measured.length > 0 ? formatBytes(sumOf(measured, (bytes) => bytes)) : none}
      >
        {isRunning
          ? `${countOf(pool.workers.length, 'worker')} on ${countOf(hosts.length, 'host')}`
          : 'No workers'}
      </Stat>
      <Stat label="Strategy" value={strategy ?? 'mixed'}>
        <span className="truncate">{strategy ? strategyWords[strategy].by : 'It differs by host'}</span>
      </Stat>
    </StatStrip>
  );
}
