import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { fill } from './fill.ts';
import { expect, test } from './fixtures.ts';
import { everyScreen } from './pages.ts';

test.use({ role: 'admin', contextOptions: { reducedMotion: 'reduce' } });

/** Runs axe on what is open, in both themes. Only colours differ between them, so the second run is short. */
async function expectAccessible(page: Page): Promise<void> {
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    // Colours fade from one theme to the other.
    await page.evaluate(() => {
      for (const fade of document.getAnimations()) if (fade instanceof CSSTransition) fade.finish();
    });
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
    if (colorScheme === 'dark') axe.withRules(['color-contrast', 'link-in-text-block']);
    const serious = (await axe.analyze()).violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect.soft(serious, `${page.url()} in the ${colorScheme} theme`).toEqual([]);
  }
}

test('every screen is accessible in both themes, and fits a phone', { tag: '@long' }, async ({
  page,
  stack,
}) => {
  test.setTimeout(240_000);
  const wide = page.viewportSize()!;
  for await (const screen of everyScreen(page, await fill(stack))) {
    await expectAccessible(page);
    await page.setViewportSize({ width: 375, height: 740 });
    const scrollWidth = () => page.evaluate(() => document.documentElement.scrollWidth);
    await expect.configure({ soft: true }).poll(scrollWidth, { message: screen }).toBeLessThanOrEqual(375);
    await page.setViewportSize(wide);
  }
});

test('so are forms with errors, the palette and the sign-in page', async ({ page, context }) => {
  await page.goto('/queues/providers');
  await page.getByRole('button', { name: 'Edit limits of providers' }).click();
  await page.getByRole('textbox', { name: 'Cost budget' }).fill('');
  await page.keyboard.press('Enter');
  await expectAccessible(page);

  await page.goto('/pools/main');
  await page.getByRole('button', { name: 'Edit pool main' }).click();
  await page.getByRole('textbox', { name: 'Maximum workers' }).fill('');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toContainText('on today’s backlog');
  await expectAccessible(page);

  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Find a job, queue or tag' }).click();
  await expect(page.getByRole('option', { name: 'Overview' })).toBeVisible();
  await expectAccessible(page);

  await page.goto('about:blank');
  await context.clearCookies();
  await page.goto('/sign-in?error=link');
  await expectAccessible(page);
});

test('the chosen theme outlasts a reload', async ({ page }) => {
  await page.goto('/queues');
  await expect(page.getByText('Live', { exact: true })).toBeVisible();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(250, 250, 250)');
  await page.getByRole('button', { name: /Account/ }).click();
  await page.getByRole('menuitemradio', { name: 'Dark' }).click();
  await page.reload();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(12, 13, 16)');
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 375, height: 740 }, hasTouch: true });

  test('a form fits, and the menu leads to the other screens', async ({ page }) => {
    await page.goto('/pools/main');
    await page.getByRole('button', { name: 'Edit pool main' }).tap();
    await expect(page.getByRole('dialog')).toContainText('on today’s backlog');
    expect(await page.getByRole('dialog').evaluate((form) => form.scrollWidth - form.clientWidth)).toBe(0);
    await page.getByRole('button', { name: 'Cancel' }).tap();
    await page.getByRole('button', { name: 'Menu' }).tap();
    await page.getByRole('link', { name: 'Groups' }).tap();
    await expect(page.getByRole('heading', { name: 'Groups' })).toBeVisible();
  });
});

test('the icon stays in the page from screen to screen, and is where a browser guesses', async ({
  page,
  request,
}) => {
  await page.goto('/');
  const icon = await page.locator('link[rel=icon]').elementHandle();
  for (const name of ['Queues', 'Groups', 'Jobs']) {
    await page.getByRole('link', { name, exact: true }).click();
    await expect(page).toHaveTitle(`${name} · Weir`);
  }
  expect(await icon!.evaluate((link) => link.isConnected)).toBe(true);
  for (const path of [(await icon!.getAttribute('href'))!, '/favicon.ico']) {
    expect((await request.get(path)).headers()['content-type'], path).toBe('image/svg+xml');
  }
});
