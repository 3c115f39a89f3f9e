import { expect } from 'vitest';

/** Opens a sign-in link as a browser would, and returns a function that reads the HTTP API in that session. */
export async function followSignInLink(link: string) {
  const redirect = await fetch(link, { redirect: 'manual' });
  const cookie = redirect.headers
    .getSetCookie()
    .map((header) => header.split(';')[0])
    .join('; ');
  const get = (path: string) => fetch(new URL(path, link), { headers: { cookie }, redirect: 'manual' });
  expect((await get(redirect.headers.get('location')!)).status).toBe(200);
  async function read(path: string) {
    const response = await get(path);
    expect(response.status, path).toBe(200);
    return response;
  }
  return Object.assign(async (path: string) => (await read(`/api/v1${path}`)).json(), {
    /** The text of a page or an asset. */
    page: async (path: string) => (await read(path)).text(),
  });
}
