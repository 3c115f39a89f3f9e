import type { Page } from '@playwright/test';

/** The card with this name. */
export const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

/** The headline figure with this label. */
export const meter = (page: Page, label: string) => page.locator('dl > div').filter({ hasText: label });

/** The title and the status beside it. */
export const heading = (page: Page) => page.getByRole('heading', { level: 1 }).locator('..');

/** The waterfall’s row with this number. */
export const transition = (page: Page, seq: number) =>
  page.getByRole('row').filter({ has: page.locator('td:first-child', { hasText: new RegExp(`^${seq}$`) }) });
