import type { Command } from 'commander';
import { differencesOf } from '../../lib/audit/differences.ts';
import type { AuditEntry } from '../../lib/audit/types.ts';
import { operate, paged, showPage, verb } from './operate.ts';
import { time } from './output/text.ts';

const side = (value: unknown): string => JSON.stringify(value) ?? 'unset';

const fieldsChanged = (entry: AuditEntry): string | null =>
  differencesOf(entry)
    .map(({ field, before, after }) => `${field}: ${side(before)} → ${side(after)}`)
    .join(', ') || null;

/** Adds `weir audit`. */
export function register(program: Command): void {
  paged(verb(program, 'audit', 'show who changed what, newest first'))
    .option('--actor <name>', 'only changes by this user, token:NAME or cli:USER')
    .option('--kind <kind>', 'only changes to this kind of thing, such as queue, job or user')
    .option('--target <name>', 'only changes to the thing with this name or id')
    .option('--action <operation>', 'only this operation, such as queues.pause')
    .option('--search <text>', 'only changes whose summary or actor holds this text')
    .option('--since <when>', 'from a duration ago such as 24h, or from an ISO time')
    .option('--until <when>', 'before such a time')
    .option('--details', 'show each field before and after')
    .action(async ({ details, ...options }) => {
      const [{ listAudit }, { table }] = await Promise.all([
        import('../../lib/audit/list.ts'),
        import('./output/table.ts'),
      ]);
      await operate(
        listAudit,
        options,
        showPage('changes', (entries) =>
          table(entries, {
            when: (entry) => time(entry.at),
            who: (entry) => entry.actor,
            kind: (entry) => entry.kind,
            change: (entry) => entry.summary,
            ...(details && { fields: fieldsChanged }),
          }),
        ),
      );
    });
}
