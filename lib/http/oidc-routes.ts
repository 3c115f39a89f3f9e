import { setTimeout as sleep } from 'node:timers/promises';
import { isAPIError } from 'better-auth/api';
import type { Backend } from '../auth/backend.ts';
import { OIDC_PROVIDER } from '../auth/oidc.ts';
import { readBody } from './request.ts';
import { HttpError } from './responses.ts';

const PROVIDER_WAIT_MS = 10_000;

async function singleSignOn(request: Request, { oidc }: Backend) {
  if (!oidc) throw new HttpError(404, 'Single sign-on is not set up. See WEIR_OIDC_ISSUER in the docs.');
  return { ...oidc.settings, auth: await oidc.authFor(request.headers) };
}

/** Gives the provider's address, for the browser to go to. */
export async function beginOidc(request: Request, backend: Backend): Promise<Response> {
  const { auth, dashboardUrl, label } = await singleSignOn(request, backend);
  const { next } = await readBody(request);
  const page = typeof next === 'string' && next.startsWith('/') ? next : '/';
  const body = {
    provider: OIDC_PROVIDER,
    callbackURL: new URL(dashboardUrl + page).href,
    errorCallbackURL: `${dashboardUrl}/sign-in`,
    disableRedirect: true,
  };
  const begun = await Promise.race([
    auth.api
      .signInSocial({ body, headers: request.headers, returnHeaders: true })
      .catch((error) => (isAPIError(error) ? undefined : Promise.reject(error))),
    sleep(PROVIDER_WAIT_MS, undefined, { ref: false }),
  ]);
  if (!begun) {
    throw new HttpError(
      502,
      `Weir cannot reach ${label}. Try again, or ask an admin to check WEIR_OIDC_ISSUER.`,
    );
  }
  return Response.json({ url: begun.response.url }, { headers: begun.headers });
}

/** Where the provider sends the browser back. It leads on to the page asked for, or to sign-in with an error. */
export async function finishOidc(request: Request, backend: Backend): Promise<Response> {
  const { auth } = await singleSignOn(request, backend);
  return auth.api.callbackOAuth({
    method: 'GET',
    params: { id: OIDC_PROVIDER },
    query: Object.fromEntries(new URL(request.url).searchParams),
    headers: request.headers,
    asResponse: true,
  });
}
