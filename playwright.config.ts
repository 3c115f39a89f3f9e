import { defineConfig } from '@playwright/test';
import { findChromium } from './scripts/browser.js';

export default defineConfig({
  testDir: 'e2e/dashboard',
  testMatch: '**/*.spec.ts',
  globalSetup: './e2e/support/global-setup.ts',
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  timeout: 60_000,
  expect: { timeout: 10_000 },
  use: {
    launchOptions: { executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] },
    trace: 'retain-on-failure',
  },
});
