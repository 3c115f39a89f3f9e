import { tokenOperations } from '../../lib/auth/tokens.ts';
import { perform } from '../../lib/operations/operation.ts';
import { freePort } from '../../lib/ports.ts';
import { startNginx } from '../support/nginx.ts';
import { startOidcProvider } from '../support/oidc-provider.ts';
import { expect, press, test } from './fixtures.ts';
import { password, startStack } from './stack.ts';

test.use({ role: null });

test('the same build works behind nginx, on another port, under /ops/queue', async ({
  page,
  context,
  request,
}) => {
  const port = await freePort();
  const base = `http://127.0.0.1:${port}/ops/queue`;
  const provider = await startOidcProvider(base);
  const stack = await startStack({
    workers: false,
    dashboardArgs: ['--base-path', 'ops/queue/'],
    env: provider.env,
  });
  const stopNginx = await startNginx(port, new URL(stack.origin).port);
  const strays: string[] = [];
  page.on('request', (sent) => {
    if (!sent.url().startsWith(base) && !sent.url().startsWith(provider.issuer)) strays.push(sent.url());
  });
  const link = (name: string) => page.getByRole('link', { name, exact: true });
  const heading = page.getByRole('heading', { level: 1 });
  const queue = 'a/b 100% 📬';

  try {
    await stack.weir.enqueue('work', {}, { queue });
    await page.goto(`${base}/queues?search=100`);
    await page.getByLabel('Email').fill('operator@example.com');
    await page.getByLabel('Password').fill(password);
    await page.getByRole('button', { name: 'Sign in', exact: true }).click();
    await expect(page).toHaveURL(`${base}/queues?search=100`);
    await expect(link('Queues')).toHaveAttribute('aria-current', 'page');
    expect((await context.cookies()).map(({ path }) => path)).toEqual(['/ops/queue']);
    const icon = await page.locator('link[rel=icon]').evaluate((tag: HTMLLinkElement) => tag.href);
    expect([icon, (await request.get(icon)).status()]).toEqual([`${base}/icon.svg`, 200]);

    await link(queue).click();
    await page.waitForURL(`${base}/queues/${encodeURIComponent(queue)}`);
    await page.reload();
    await expect(heading).toHaveText(`Queues / ${queue}`);
    await press(page, `Pause ${queue}`);
    expect((await stack.weir.queues.get(queue)).paused).toBe(true);

    await link('Overview').click();
    await expect(heading).toHaveText('Overview');
    await page.getByRole('combobox', { name: 'Time range' }).selectOption('1h');
    await expect(page).toHaveURL(/\/ops\/queue\/?\?range=1h$/);
    await expect(page.locator('.recharts-wrapper > svg').first()).toBeVisible();
    await page.keyboard.press('Control+k');
    await page.keyboard.type('audit\n');
    await expect(page).toHaveURL(`${base}/audit`);

    await page.getByRole('button', { name: /Account/ }).click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await expect(page).toHaveURL(`${base}/sign-in`);
    await page.goto(`${base}/jobs`);
    provider.signIn({ sub: '1', email: 'viewer@example.com', email_verified: true });
    await page.getByRole('button', { name: 'Continue with Acme SSO' }).click();
    await expect(page).toHaveURL(`${base}/jobs`);
    await expect(page.getByRole('button', { name: /Account/ })).toContainText('viewer@example.com');

    await page.goto('about:blank');
    await context.clearCookies();
    provider.signIn({ sub: '2', email: 'stranger@example.com', email_verified: true });
    await page.goto(base);
    await page.getByRole('button', { name: 'Continue with Acme SSO' }).click();
    await expect(page.locator('form').getByRole('alert')).toContainText('you are not a user of Weir');

    await page.goto((await stack.signInLink('admin')).replace(stack.origin, base));
    await expect(heading).toHaveText('Overview');
    expect(strays).toEqual([]);

    const admin = { sql: stack.sql, actor: { name: 'test', role: 'admin' as const } };
    const { token } = await perform(tokenOperations.create, admin, { name: 'scraper', role: 'viewer' });
    const get = (path: string) => request.get(base + path, { headers: { authorization: `Bearer ${token}` } });
    expect(await (await get('/metrics')).text()).toContain(`weir_queue_paused{queue="${queue}"} 1`);
    expect((await (await get('/api/v1/openapi.json')).json()).servers).toEqual([
      { url: '/ops/queue/api/v1' },
    ]);
    expect((await request.get(new URL('/healthz', stack.origin).href)).status()).toBe(200);
  } finally {
    await page.close();
    await Promise.all([stopNginx(), stack.stop(), provider.stop()]);
  }
});
