import { fill } from './fill.ts';
import { expect, test } from './fixtures.ts';
import { everyScreen, handlers, screens } from './pages.ts';
import { password } from './stack.ts';

const withId = (path: string) => path.replace(/\[+[^/]+/g, '1');

test.describe('signed out', () => {
  test.use({ role: null });

  test('the server sends every page to sign-in, and every route but the open ones answers 401', async ({
    request,
  }) => {
    expect(screens).toEqual(expect.arrayContaining(['/', '/jobs/[id]']));
    for (const path of screens.map(withId)) {
      const response = await request.get(path, { maxRedirects: 0 });
      expect([path, response.status(), response.headers().location?.split('?')[0]]).toEqual([
        path,
        307,
        '/sign-in',
      ]);
    }
    const open = ['/api/auth/[...path]', '/healthz'];
    const closed = handlers.filter((path) => !open.includes(path));
    expect(closed).toContain('/metrics');
    for (const path of closed.map(withId))
      expect([path, (await request.get(path)).status()]).toEqual([path, 401]);
  });

  test('each page has a policy with a nonce of its own, under which injected markup does nothing', async ({
    page,
    tolerate,
  }) => {
    tolerate(/Content.Security.Policy/i);
    const policyOf = async () => (await page.goto('/sign-in'))!.headers()['content-security-policy'];
    const policy = await policyOf();
    expect(policy).toMatch(
      /^default-src 'none'; script-src 'nonce-[^']{24}' 'strict-dynamic';.*frame-ancestors 'none'/,
    );
    expect(await policyOf()).not.toBe(policy);
    await expect(page.getByRole('button', { name: 'Sign in' })).toBeEnabled();

    const markup = `<style>body { display: none }</style><button onclick="document.title = 'ran'">Bait</button>`;
    await page.evaluate((html) => document.body.insertAdjacentHTML('afterbegin', html), markup);
    await page.getByRole('button', { name: 'Bait' }).click();
    await expect(page).toHaveTitle('Sign in · Weir');
  });

  test('a password signs in and returns to the page asked for; signing out closes it', async ({
    page,
    tolerate,
  }) => {
    tolerate(/401/);
    await page.goto('/jobs?state=failed');
    await page.getByLabel('Email').fill('operator@example.com');
    await page.getByLabel('Password').fill('not the password');
    await page.getByRole('button', { name: 'Sign in' }).click();
    await expect(page.locator('form').getByRole('alert')).toHaveText('Wrong email or password.');
    await page.getByLabel('Password').fill(password);
    await page.getByLabel('Password').press('Enter');
    await expect(page).toHaveURL('/jobs?state=failed');
    await expect(page.getByText('Live', { exact: true })).toBeVisible();

    await page.getByRole('button', { name: /Account/ }).click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await expect(page.getByRole('heading', { name: 'Sign in to Weir' })).toBeVisible();
    await page.goto('/queues');
    await expect(page).toHaveURL(/\/sign-in/);
  });

  test('a link signs in once', async ({ page, context, stack, tolerate }) => {
    tolerate(/401/);
    const link = await stack.signInLink('admin');
    await page.goto(link);
    await expect(page.getByText('Live', { exact: true })).toBeVisible();

    await context.clearCookies();
    await expect(page.getByRole('heading', { name: 'Sign in to Weir' })).toBeVisible();
    await page.goto(link);
    await expect(page.locator('form').getByRole('alert')).toContainText('expired or was already used');
  });
});

for (const role of ['viewer', 'operator'] as const) {
  test.describe(`signed in as ${role}`, () => {
    test.use({ role });

    test('the server gives every page but Access', async ({ page, tolerate }) => {
      tolerate(/403/);
      for (const path of screens.map(withId)) {
        const response = await page.request.get(path, { maxRedirects: 0 });
        expect([path, response.status()]).toEqual([path, path === '/access' ? 403 : 200]);
      }
      await page.goto('/access');
      await expect(page.getByText('This screen needs the admin role')).toBeVisible();
      await expect(page.getByRole('link', { name: 'Access' })).toHaveCount(0);
    });
  });
}

test.describe('a viewer', () => {
  test.use({ role: 'viewer' });

  test('can read every screen, and has no enabled action on any', async ({ page, stack }) => {
    const name =
      /^(Pause|Resume|Edit|Retry|Restart|Run|Cancel|Delete|Enqueue|Raise|Send|Signal|Silence|Start|Reset)\b/;
    let disabled = 0;
    for await (const screen of everyScreen(page, await fill(stack), 'viewer')) {
      const enabled = await page.getByRole('button', { name, disabled: false }).allTextContents();
      expect.soft(enabled, screen).toEqual([]);
      disabled += await page.getByRole('button', { name, disabled: true }).count();
    }
    expect(disabled).toBeGreaterThan(screens.length);
  });
});
