import { type Backend, sharedBackend } from '../auth/backend.ts';
import { actorFrom, bearerToken } from '../auth/session.ts';
import type { Sql } from '../db/connect.ts';
import { readJsonLimits } from '../jobs/input-limit.ts';
import { type Actor, perform } from '../operations/operation.ts';
import { matchRoute } from './match.ts';
import { servedRoutes } from './openapi.ts';
import { type Cargo, hasSmallBody, pathUnder, readBody, readQuery, refuseCrossSite } from './request.ts';
import { HttpError, respond } from './responses.ts';
import type { Route } from './routes.ts';

async function cargoOf(request: Request, { carries }: Route, sql: Sql): Promise<Cargo | undefined> {
  if (!carries || hasSmallBody(request)) return undefined;
  const limits = await readJsonLimits(sql, carries === 'result' ? 'result' : 'input');
  return { limits, isList: carries === 'inputs' };
}

/** Gathers the path's parameters and the query of a read or the body of a change. */
async function readFields(
  request: Request,
  url: URL,
  route: Route,
  params: Record<string, string>,
  sql: Sql,
) {
  const query = readQuery(url);
  // URL parsers drop the segments `.` and `..` however they are encoded, so `-` defers to `?name=`.
  if (params.name === '-' && query.name !== undefined) {
    params.name = query.name;
    delete query.name;
  }
  // Ignoring `?queue=mail` on a bulk delete would delete more than was meant.
  if (route.method !== 'GET' && Object.keys(query).length > 0) {
    throw new HttpError(400, `${route.method} takes its fields in a JSON body, not in the query string.`);
  }
  const fields = route.method === 'GET' ? query : await readBody(request, await cargoOf(request, route, sql));
  for (const [key, value] of Object.entries(params)) {
    if (key in fields && fields[key] !== value) {
      throw new HttpError(400, `The path already gives "${key}", and differently. Leave the other one out.`);
    }
  }
  return { ...fields, ...params };
}

/** Who sent a request, or a 401. */
export async function requireActor({ headers }: Request, backend?: Backend): Promise<Actor> {
  const actor = await actorFrom(headers, backend);
  if (actor) return actor;
  const detail = bearerToken(headers)
    ? 'This token is unknown or revoked. Make one with `weir tokens create`.'
    : 'Sign in, or send `Authorization: Bearer TOKEN`.';
  throw new HttpError(401, detail);
}

/** Answers a request under /api/v1. Credentials come first, so that strangers learn not even which paths exist. */
export function handleApi(request: Request, backend?: Backend): Promise<Response> {
  return respond(async () => {
    const actor = await requireActor(request, backend);
    const url = new URL(request.url);
    const method = request.method === 'HEAD' ? 'GET' : request.method;
    const { route, params } = matchRoute(servedRoutes, method, pathUnder('/api/v1', url).replace(/\/$/, ''));
    if (method !== 'GET' && !bearerToken(request.headers)) refuseCrossSite(request);

    const { sql } = backend ?? sharedBackend();
    const fields = await readFields(request, url, route, params, sql);
    const result = await perform(route.operation, { sql, actor }, route.input?.(fields) ?? fields);
    return Response.json(result, { status: route.status });
  });
}
