import { test as base, expect, type Page } from '@playwright/test';
import { type Stack, startStack } from './stack.ts';

interface Fixtures {
  /** Who the page is signed in as; null is nobody. */
  role: 'viewer' | 'operator' | 'admin' | null;
  /** Console lines that a test causes on purpose. Any other error or warning fails it. */
  tolerate: (pattern: RegExp) => void;
}

export const test = base.extend<Fixtures, { stack: Stack }>({
  stack: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const stack = await startStack();
      await use(stack);
      await stack.stop();
    },
    { scope: 'worker', timeout: 60_000 },
  ],
  role: ['operator', { option: true }],
  viewport: { width: 1440, height: 1000 },
  // Tracing pages that redraw every second is slow, and a failure still saves the page's outline.
  trace: 'off',
  baseURL: ({ stack }, use) => use(stack.origin),

  context: async ({ context, stack, role }, use) => {
    if (role) await context.request.get(await stack.signInLink(role), { maxRedirects: 0 });
    await use(context);
    await stack.weir.jobs.cancel({ all: true });
  },

  tolerate: [
    async ({ page }, use) => {
      const tolerated: RegExp[] = [];
      const complaints: string[] = [];
      page.on('pageerror', (error) => complaints.push(error.message));
      page.on(
        'console',
        (line) =>
          ['error', 'warning'].includes(line.type()) &&
          complaints.push(`${line.text()} ${line.location().url}`),
      );
      page.on('request', (request) => {
        if (new URL(request.url()).hostname !== '127.0.0.1') complaints.push(`Fetched ${request.url()}`);
      });
      await use((pattern) => void tolerated.push(pattern));
      expect(complaints.filter((text) => !tolerated.some((pattern) => pattern.test(text)))).toEqual([]);
    },
    { auto: true },
  ],
});

/** Presses a button, and gives the time at which the browser sent the change, once it has been accepted. */
export async function press(page: Page, name: string | RegExp): Promise<number> {
  const answered = page.waitForResponse((response) => response.request().method() !== 'GET');
  await page.getByRole('button', { name, exact: true }).click();
  const response = await answered;
  expect(response.ok()).toBe(true);
  return response.request().timing().startTime;
}

/** The row that holds a link with this name. */
export const rowOf = (page: Page, name: string) =>
  page.getByRole('row').filter({ has: page.getByRole('link', { name, exact: true }) });

export { expect };
