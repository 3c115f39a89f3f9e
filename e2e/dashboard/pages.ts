import { readdirSync } from 'node:fs';
import { expect, type Page } from '@playwright/test';

/** The paths of the files with this name under app/, with `[id]` and the like left in. */
function pathsOf(file: RegExp): string[] {
  return readdirSync('app', { recursive: true, encoding: 'utf8' })
    .filter((path) => file.test(path))
    .map((path) => `/${path}`.replace(/\/\(\w+\)|\/[^/]+$/g, '') || '/')
    .sort();
}

/** Every screen, found on disk so that a new one cannot be left out of a test. */
export const screens = pathsOf(/(^|\/)page\.tsx$/).filter((path) => path !== '/sign-in');

/** Those that need no id or name. */
export const listScreens = screens.filter((path) => !path.includes('['));

/** Every route handler, found likewise. */
export const handlers = pathsOf(/(^|\/)route\.ts$/);

/** Opens a screen, and waits until its data and charts are there. */
export async function open(page: Page, path: string): Promise<void> {
  await page.goto(path);
  await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
  await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
  await expect(page.locator('.recharts-wrapper > svg')).toHaveCount(
    await page.locator('[data-chart]').count(),
  );
  await expect(page.getByText(/^(This could not be loaded|No such \w+)$/)).toHaveCount(0);
}

/** A screen's address. One with an id or name is that of the first link to it in its `list`, unless it is `given`. */
export async function addressOf(
  screen: string,
  list: Page | undefined,
  given: Record<string, string>,
): Promise<string> {
  if (given[screen] || !screen.includes('[')) return given[screen] ?? screen;
  const link = list!.locator(`main a[href^="${screen.split('[')[0]}"]`).first();
  return (await link.getAttribute('href', { timeout: 10_000 }))!;
}

/** Opens every screen in turn. */
export async function* everyScreen(page: Page, given: Record<string, string> = {}, role = 'admin') {
  for (const screen of screens) {
    if (screen === '/access' && role !== 'admin') continue;
    // The list sorts just before the screens under it, and so is still open.
    await open(page, await addressOf(screen, page, given));
    yield screen;
  }
}
