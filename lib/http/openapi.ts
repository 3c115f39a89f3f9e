import { optionsObject } from '../config/validate.ts';
import { defineOperation } from '../operations/operation.ts';
import { servedBasePath } from './base-path.ts';
import { routeFields } from './route-fields.ts';
import { type Route, routes } from './routes.ts';

const getOpenApi = defineOperation({
  name: 'openapi.get',
  role: 'viewer',
  input: optionsObject({}),
  run: async (): Promise<object> => openApiDocument(),
});

/** The route table, and the route that describes it. */
export const servedRoutes: Route[] = [
  ...routes,
  { method: 'GET', path: '/openapi.json', operation: getOpenApi, summary: 'This document' },
];

const problem = {
  type: 'object',
  properties: {
    type: { type: 'string' },
    title: { type: 'string' },
    status: { type: 'integer' },
    detail: { type: 'string', description: 'What was wrong, and what to do.' },
  },
  required: ['type', 'title', 'status', 'detail'],
};

const page = {
  type: 'object',
  properties: {
    items: { type: 'array', items: {} },
    nextCursor: { type: ['string', 'null'], description: 'Pass it as `cursor` until it is null.' },
  },
  required: ['items', 'nextCursor'],
};

const parametersOf = (path: string): string[] =>
  [...path.matchAll(/:(\w+)/g)].map(([, name]) => name as string);

/** The operation's name. Where routes share an operation, their paths' parameters tell them apart. */
function operationId({ operation: { name }, path }: Route): string {
  const shared = servedRoutes.filter(({ operation }) => operation.name === name).length > 1;
  return [name, ...(shared ? parametersOf(path) : [])].join('.by-');
}

function describe(route: Route): object {
  const { properties, required } = routeFields(route, servedRoutes);
  const inPath = parametersOf(route.path);
  const rest = Object.entries(properties).filter(([name]) => !inPath.includes(name));
  const needed = required.filter((name) => !inPath.includes(name));
  const isRead = route.method === 'GET';
  const body = {
    type: 'object',
    properties: Object.fromEntries(rest),
    required: needed,
    additionalProperties: false,
  };
  const result = isRead && 'cursor' in properties ? { $ref: '#/components/schemas/Page' } : {};
  return {
    operationId: operationId(route),
    summary: route.summary ?? route.operation.name,
    description: `Needs the ${route.operation.role} role${route.operation.role === 'admin' ? '' : ' or a higher one'}.`,
    'x-role': route.operation.role,
    tags: [route.path.split(/[/.]/)[1]],
    parameters: [
      ...inPath.map((name) => ({
        name,
        in: 'path',
        required: true,
        schema: properties[name] ?? { type: 'string' },
      })),
      ...(isRead
        ? rest.map(([name, schema]) => ({ name, in: 'query', required: needed.includes(name), schema }))
        : []),
    ],
    ...(!isRead &&
      rest.length > 0 && {
        requestBody: { required: needed.length > 0, content: { 'application/json': { schema: body } } },
      }),
    responses: {
      [route.status ?? 200]: { description: 'Done.', content: { 'application/json': { schema: result } } },
      default: { $ref: '#/components/responses/Problem' },
    },
  };
}

/** The HTTP API in OpenAPI 3.1, from the route table and the schemas that check each request. */
export function openApiDocument(): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of servedRoutes) {
    const path = route.path.replace(/:(\w+)/g, '{$1}');
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: describe(route) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Weir', version: '1' },
    servers: [{ url: `${servedBasePath()}/api/v1` }],
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: {
        token: { type: 'http', scheme: 'bearer', description: 'From `weir tokens create`.' },
      },
      schemas: { Page: page, Problem: problem },
      responses: {
        Problem: {
          description: 'Refused or failed.',
          content: { 'application/problem+json': { schema: { $ref: '#/components/schemas/Problem' } } },
        },
      },
    },
  };
}
