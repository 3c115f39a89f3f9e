import { isAPIError } from 'better-auth/api';
import { type Backend, sharedBackend } from '../auth/backend.ts';
import { actorFrom } from '../auth/session.ts';
import { redeemLink } from '../auth/sign-in-link.ts';
import { countAttempt, forgetAttempts } from '../auth/throttle.ts';
import { type Endpoint, matchRoute } from './match.ts';
import { beginOidc, finishOidc } from './oidc-routes.ts';
import { pathUnder, readBody, refuseCrossSite } from './request.ts';
import { HttpError, respond } from './responses.ts';

type Handler = (request: Request, backend: Backend) => Promise<Response>;

const signIn: Handler = async (request, { sql, authFor }) => {
  const { email: typed, password } = await readBody(request);
  if (typeof typed !== 'string' || typeof password !== 'string') {
    throw new HttpError(400, 'Signing in takes an email and a password.');
  }
  const email = typed.trim().toLowerCase();
  const wait = await countAttempt(sql, email);
  if (wait > 0) {
    const detail = `Too many sign-in attempts. Try again in ${Math.ceil(wait / 60)} min.`;
    throw new HttpError(429, detail, { 'retry-after': String(wait) });
  }
  const auth = await authFor(request.headers);
  const { headers } = await auth.api
    .signInEmail({ body: { email, password }, headers: request.headers, returnHeaders: true })
    .catch((error) => {
      throw isAPIError(error) && error.statusCode < 500
        ? new HttpError(401, 'Wrong email or password.')
        : error;
    });
  await forgetAttempts(sql, email);
  await sql`delete from weir.sessions where expires_at <= now()`;
  // better-auth's own body holds the session token, which belongs only in the HttpOnly cookie.
  return Response.json({}, { headers });
};

const signOut: Handler = async (request, { authFor }) => {
  const auth = await authFor(request.headers);
  const { headers } = await auth.api.signOut({ headers: request.headers, returnHeaders: true });
  return Response.json({}, { headers });
};

/** The target is relative to /api/auth/link, so that it holds under any host name, proxy or base path. */
function redirect(page: string, headers = new Headers()): Response {
  headers.set('location', `../../${page}`);
  return new Response(null, { status: 303, headers });
}

const openLink: Handler = async (request, backend) => {
  const auth = await backend.authFor(request.headers);
  const userId = await redeemLink(backend.sql, new URL(request.url).searchParams.get('token') ?? '');
  // Clicking a link again, in the browser that it signed in, is no error.
  if (!userId) return redirect((await actorFrom(request.headers, backend)) ? '' : 'sign-in?error=link');
  const { headers } = await auth.api.startSession({
    body: { userId },
    headers: request.headers,
    returnHeaders: true,
  });
  return redirect('', headers);
};

/** All there is under /api/auth: no sign-up, and nothing else of better-auth's. */
const authRoutes: (Endpoint & { handle: Handler })[] = [
  { method: 'POST', path: '/sign-in/email', handle: signIn },
  { method: 'POST', path: '/sign-in/oidc', handle: beginOidc },
  { method: 'GET', path: '/callback/oidc', handle: finishOidc },
  { method: 'POST', path: '/sign-out', handle: signOut },
  { method: 'GET', path: '/link', handle: openLink },
];

/** Answers a request under /api/auth. */
export function handleAuth(request: Request, backend?: Backend): Promise<Response> {
  return respond(async () => {
    const { route } = matchRoute(authRoutes, request.method, pathUnder('/api/auth', new URL(request.url)));
    if (route.method !== 'GET') refuseCrossSite(request);
    return route.handle(request, backend ?? sharedBackend());
  });
}
