import { z } from 'zod';
import { optionsObject } from '../config/validate.ts';
import { WeirError } from '../errors.ts';
import { readBacklog } from '../jobs/backlog.ts';
import { nameSchema } from '../jobs/hints.ts';
import type { Page } from '../jobs/types.ts';
import { typedNumber, typedText } from '../operations/fields.ts';
import { defineOperation, type OperationContext } from '../operations/operation.ts';
import { pageFields, pageOf } from '../operations/paging.ts';
import { onlyRow } from '../operations/snapshot.ts';
import { type Edit, editControls, endOf, notOverridden, notPaused, type Tunable } from '../settings/edit.ts';
import { annotation, ifVersion, overriding } from '../settings/override.ts';
import { limitFieldsOf, mostUnits } from './config.ts';
import { findBusiest, findNames, isKnown, type ScopeReader } from './names.ts';
import { countTooCostly } from './preview.ts';
import { describeRate } from './rate.ts';
import { pauseCovering, rateLimitOf } from './sql.ts';
import type { Limits } from './types.ts';

const name = nameSchema;

/** The operations on queues, or on groups. */
export function limitOperations<Status>(reader: ScopeReader<Status>) {
  const { scope } = reader;
  const tunable: Tunable<Limits> = {
    scope,
    labels: { costBudget: 'budget', concurrencyLimit: 'limit', rateLimit: 'rate' },
    async inForce(tx, name) {
      const limits = onlyRow(
        await tx<Limits[]>`
          select cost_budget, concurrency_limit, ${rateLimitOf(tx, 'l')} as rate_limit
          from weir.limits(${scope}, ${name}, now()) l`,
      );
      return { ...limits, rateLimit: describeRate(limits.rateLimit) };
    },
  };

  async function change(context: OperationContext, edit: Edit<Limits>): Promise<Status> {
    await editControls(context, tunable, edit);
    return onlyRow(await readBacklog(context.sql, (tx) => reader.statuses(tx, [edit.name])));
  }

  return {
    get: defineOperation({
      name: `${scope}s.get`,
      role: 'viewer',
      input: optionsObject({ name }),
      run: ({ sql }, { name }): Promise<Status> =>
        readBacklog(sql, async (tx) => {
          if (await isKnown(tx, reader, name)) return onlyRow(await reader.statuses(tx, [name]));
          throw new WeirError(
            'not_found',
            `No ${scope} named "${name}" has jobs or settings. Check the name.`,
          );
        }),
    }),

    list: defineOperation({
      name: `${scope}s.list`,
      role: 'viewer',
      input: optionsObject({
        search: typedText(400).optional(),
        order: z.enum(['name', 'busiest'], "must be 'name' or 'busiest'").default('name'),
        ...pageFields(z.strictObject({ name })),
      }),
      run: ({ sql }, { search, order, cursor, limit }): Promise<Page<Status>> =>
        readBacklog(sql, async (tx) => {
          // That order changes from moment to moment, so it has no later pages.
          if (order === 'busiest') {
            const busiest = await findBusiest(tx, reader, { search, limit });
            return { items: await reader.statuses(tx, busiest), nextCursor: null };
          }
          const names = await findNames(tx, reader, { search, after: cursor?.name, limit: limit + 1 });
          const { items, nextCursor } = pageOf(names, limit, (name) => ({ name }));
          return { items: await reader.statuses(tx, items), nextCursor };
        }),
    }),

    preview: defineOperation({
      name: `${scope}s.preview`,
      role: 'viewer',
      input: optionsObject({ name, costBudget: typedNumber(0, mostUnits) }),
      run: ({ sql }, input) =>
        readBacklog(sql, (tx) => countTooCostly(tx, scope, input.name, input.costBudget)),
    }),

    pause: defineOperation({
      name: `${scope}s.pause`,
      role: 'operator',
      input: optionsObject({ name, ...annotation, ifVersion }),
      run: (context, { until, note, ...target }) =>
        change(context, {
          ...target,
          decide: (_, now) => ({ paused: true, pausedUntil: endOf(until, now), pauseNote: note || null }),
        }),
    }),

    resume: defineOperation({
      name: `${scope}s.resume`,
      role: 'operator',
      input: optionsObject({ name, ifVersion }),
      run: (context, target) =>
        change(context, {
          ...target,
          async decide({ paused }, _, tx) {
            if (paused) return notPaused;
            const [pause] = await tx<{ name: string }[]>`
              select name from ${pauseCovering(tx, scope, tx`${target.name}::text`)} p`;
            if (!pause) return {};
            const message = `The ${scope} "${target.name}" is paused by the pattern "${pause.name}". Resume the pattern.`;
            throw new WeirError('conflict', message);
          },
        }),
    }),

    update: defineOperation({
      name: `${scope}s.update`,
      role: 'operator',
      input: optionsObject({
        name,
        ...limitFieldsOf(typedNumber),
        ...annotation,
        ifVersion,
      }),
      run: (context, { name, ifVersion, until, note, ...limits }) =>
        change(context, {
          name,
          ifVersion,
          decide: overriding<Limits>(
            limits,
            { until, note },
            'a costBudget, a concurrencyLimit or a rateLimit',
          ),
        }),
    }),

    reset: defineOperation({
      name: `${scope}s.reset`,
      role: 'operator',
      input: optionsObject({ name, ifVersion }),
      run: (context, target) => change(context, { ...target, decide: () => notOverridden }),
    }),
  };
}
