import { z } from 'zod';
import type { Route } from './routes.ts';

type Schema = z.core.JSONSchema.JSONSchema;

/** The fields that a route takes, in its path, query or body. */
export interface RouteFields {
  properties: Record<string, Schema>;
  required: string[];
}

function jsonSchemaOf(schema: z.ZodType): Schema {
  return z.toJSONSchema(schema, {
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      // JSON has no dates, so callers send them as text.
      if (zodSchema._zod.def.type === 'date')
        Object.assign(jsonSchema, { type: 'string', format: 'date-time' });
    },
  });
}

/** The fields of an object, or of whichever object of a union. */
function fieldsOf(schema: Schema): RouteFields {
  const options = (schema.anyOf ?? schema.oneOf)?.filter((option) => option.type !== 'null').map(fieldsOf);
  if (!options) {
    return {
      properties: { ...schema.properties } as RouteFields['properties'],
      required: schema.required ?? [],
    };
  }
  return {
    properties: Object.assign({}, ...options.map((option) => option.properties)),
    required: (options[0]?.required ?? []).filter((key) =>
      options.every(({ required }) => required.includes(key)),
    ),
  };
}

/** Learns what a route's `input` does by trying it: the key it nests the fields under, and the keys it fills in. */
function shapeOf(route: Route): { nestedUnder: string | undefined; filled: string[] } {
  const probe = {};
  const entries = Object.entries(route.input?.(probe) ?? {});
  return {
    nestedUnder: entries.find(([, value]) => value === probe)?.[0],
    filled: entries.flatMap(([key, value]) => (value === undefined ? [] : [key])),
  };
}

/** A route's fields, from its operation's own schema. */
export function routeFields(route: Route, table: Route[]): RouteFields {
  const whole = fieldsOf(jsonSchemaOf(route.operation.input));
  const { nestedUnder, filled } = shapeOf(route);
  if (nestedUnder) return fieldsOf(whole.properties[nestedUnder] ?? {});

  // `POST /jobs/:id/retry` has no use for the filter of `POST /jobs/retry`.
  const others = table.filter(({ operation }) => operation === route.operation);
  const hidden = [...filled, ...others.map((other) => shapeOf(other).nestedUnder)];
  return {
    properties: Object.fromEntries(Object.entries(whole.properties).filter(([key]) => !hidden.includes(key))),
    required: whole.required.filter((key) => !hidden.includes(key)),
  };
}
