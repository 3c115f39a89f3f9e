import { z } from 'zod';
import { oneOf } from '../../config/fields.ts';
import { optionsObject } from '../../config/validate.ts';
import type { Queryable } from '../../db/connect.ts';
import { nameSchema } from '../../jobs/hints.ts';
import { typedNumber } from '../../operations/fields.ts';
import { type Actor, defineOperation } from '../../operations/operation.ts';
import { pageFields } from '../../operations/paging.ts';
import { inSnapshot } from '../../operations/snapshot.ts';
import { type RunKind, runStatuses } from '../types.ts';
import { listBranches } from './branches.ts';
import { readChanges, readStateAt } from './changes.ts';
import { readRun } from './detail.ts';
import { countRuns, listChildren, listDefinitions, listRuns, nearestRuns } from './list.ts';
import { readProgress } from './progress.ts';
import { latestSeq, requireTransition, runId } from './summary.ts';
import { listTransitions } from './transitions.ts';
import { branchOutcomes } from './types.ts';

const largest = 2 ** 31 - 2;
const seq = typedNumber(0, largest);

/** Everything that reads workflow runs, or machines. */
export function runReaders<Kind extends RunKind>(kind: Kind) {
  const reader = <Shape extends z.ZodRawShape, Result>(
    verb: string,
    shape: Shape,
    read: (
      tx: Queryable,
      input: z.output<ReturnType<typeof optionsObject<Shape>>>,
      actor: Actor,
    ) => Promise<Result>,
  ) =>
    defineOperation({
      name: `${kind}s.${verb}`,
      role: 'viewer',
      input: optionsObject(shape),
      run: ({ sql, actor }, input) => inSnapshot(sql, (tx) => read(tx, input, actor)),
    });

  return {
    // Programs poll this one, and a single statement needs no transaction.
    get: defineOperation({
      name: `${kind}s.get`,
      role: 'viewer',
      input: optionsObject({ id: runId }),
      run: ({ sql, actor }, { id }) => readRun(sql, actor, kind, id),
    }),
    list: reader(
      'list',
      {
        status: oneOf(runStatuses).optional(),
        name: nameSchema.optional(),
        parentId: runId.optional(),
        ...pageFields(z.strictObject({ run: runId })),
      },
      (tx, { cursor, limit, ...filter }) => listRuns(tx, kind, filter, cursor?.run, limit),
    ),
    transitions: reader(
      'transitions',
      { id: runId, from: typedNumber(1, largest).default(1), ...pageFields(z.strictObject({ seq })) },
      async (tx, { id, from, cursor, limit }, actor) => {
        await latestSeq(tx, kind, id);
        return listTransitions(tx, actor, id, cursor ? cursor.seq + 1 : from, limit);
      },
    ),
    branches: reader(
      'branches',
      {
        id: runId,
        seq,
        outcome: oneOf(branchOutcomes).optional(),
        ...pageFields(z.strictObject({ item: seq })),
      },
      async (tx, { id, seq, outcome, cursor, limit }, actor) => {
        await requireTransition(tx, kind, id, seq);
        return listBranches(tx, actor, { id, seq, outcome, limit, from: cursor ? cursor.item + 1 : 0 });
      },
    ),
    state: reader('state', { id: runId, seq }, async (tx, { id, seq }, actor) => {
      await requireTransition(tx, kind, id, seq);
      return readStateAt(tx, actor, id, seq);
    }),
    changes: reader('changes', { id: runId, seq }, async (tx, { id, seq }, actor) => {
      await requireTransition(tx, kind, id, seq);
      return readChanges(tx, actor, id, seq);
    }),
    children: reader(
      'children',
      { id: runId, ...pageFields(z.strictObject({ child: runId })) },
      async (tx, { id, cursor, limit }) => {
        await latestSeq(tx, kind, id);
        return listChildren(tx, id, cursor?.child, limit);
      },
    ),
    progress: reader('progress', { id: runId }, (tx, { id }) => readProgress(tx, kind, id)),
    counts: reader('counts', { name: nameSchema.optional() }, (tx, { name }) => countRuns(tx, kind, name)),
    nearest: reader('nearest', { limit: typedNumber(1, 100).default(5) }, (tx, { limit }) =>
      nearestRuns(tx, kind, limit),
    ),
    definitions: reader('definitions', {}, async (tx) => ({ items: await listDefinitions(tx, kind) })),
  };
}
