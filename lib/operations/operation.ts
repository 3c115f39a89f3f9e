import type { z } from 'zod';
import { validate } from '../config/validate.ts';
import type { Sql } from '../db/connect.ts';
import { WeirError } from '../errors.ts';

/** From least to most trusted: viewers read, operators change, admins delete. */
export const roles = ['viewer', 'operator', 'admin'] as const;
export type Role = (typeof roles)[number];

/** Who asks. The name goes into the audit log. */
export interface Actor {
  name: string;
  role: Role;
}

/** Where an operation runs, and for whom. */
export interface Caller {
  sql: Sql;
  actor: Actor;
}

/** A caller, and the name of the operation: all that an audit entry needs besides the change itself. */
export interface OperationContext extends Caller {
  action: string;
}

/** One thing that the client, the CLI and the HTTP API can do. */
export interface Operation<Schema extends z.ZodType = z.ZodType, Result = unknown> {
  /** Such as `queues.pause`. */
  name: string;
  /** The least role that may perform it. */
  role: Role;
  input: Schema;
  /** A change writes its audit entry in its own transaction, with `recordChange`. */
  run(context: OperationContext, input: z.output<Schema>): Promise<Result>;
}

/** What an operation gives. */
export type ResultOf<Op extends Operation> = Awaited<ReturnType<Op['run']>>;

/** Declares an operation, with `run`'s input typed by its schema. */
export function defineOperation<Schema extends z.ZodType, Result>(
  operation: Operation<Schema, Result>,
): Operation<Schema, Result> {
  return operation;
}

/** Whether `role` may do what `needed` may. */
export function hasRole(role: Role, needed: Role): boolean {
  return roles.indexOf(role) >= roles.indexOf(needed);
}

/** Checks the actor's role and the input, then runs the operation. */
export async function perform<Schema extends z.ZodType, Result>(
  operation: Operation<Schema, Result>,
  { sql, actor }: Caller,
  input: unknown,
): Promise<Result> {
  if (!hasRole(actor.role, operation.role)) {
    throw new WeirError(
      'forbidden',
      `${operation.name} needs the ${operation.role} role, and ${actor.name} has the ${actor.role} role. Ask an admin.`,
    );
  }
  const parsed = validate(operation.input, input ?? {}, operation.name);
  return operation.run({ sql, actor, action: operation.name }, parsed);
}
