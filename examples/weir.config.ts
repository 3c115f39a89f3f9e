import { defineConfig } from 'weir-queue';
import { classifyReview, describeProduct, translateCatalogue } from './shop/content.ts';
import { exportOrders } from './shop/exports.ts';
import { syncInvoice } from './shop/invoices.ts';
import { addUpCredits, payReward, reportRewards } from './shop/loyalty.ts';
import { sendNewsletter } from './shop/newsletter.ts';
import { order } from './shop/order-machine.ts';
import { notifyWarehouse, requestReview, sendConfirmation } from './shop/orders.ts';
import { research, specialist } from './shop/research.ts';

export default defineConfig({
  jobs: [
    sendConfirmation,
    notifyWarehouse,
    syncInvoice,
    requestReview,
    classifyReview,
    describeProduct,
    translateCatalogue,
    exportOrders,
    sendNewsletter,
    payReward,
    addUpCredits,
    reportRewards,
  ],
  workflows: [research, specialist],
  machines: [order],
  queues: {
    // Two slots stay free for confirmations, however busy the pool is.
    mail: { costBudget: 6, minSlots: 2 },
    warehouse: { costBudget: 8, concurrencyLimit: 4 },
    billing: { costBudget: 10 },
    reviews: { costBudget: 6 },
    catalogue: { costBudget: 16 },
    exports: { costBudget: 12 },
  },
  groups: {
    // One budget for the model, whichever queue the call comes from.
    llm: { costBudget: 12 },
    search: { costBudget: 15 },
    payments: { concurrencyLimit: 4 },
    // The accounting service's quota, which a flash sale uses up.
    accounting: { concurrencyLimit: 3, rateLimit: { units: 560, per: '1m' } },
    // Each tenant gets this budget to itself, so a busy one cannot take the whole exports queue.
    'tenant:*': { costBudget: 6, concurrencyLimit: 3 },
  },
  schedules: {
    'minutely-export': { cron: '* * * * *', job: exportOrders, input: { tenant: 'acme', limit: 100 } },
    'nightly-translation': {
      cron: '30 2 * * *',
      timezone: 'Europe/Berlin',
      job: translateCatalogue,
      input: { tenant: 'birchwood', language: 'German', pages: 8 },
    },
    'weekly-research': {
      cron: '0 9 * * MON',
      timezone: 'America/New_York',
      workflow: research,
      input: { topic: 'rucksack' },
    },
  },
  alerts: {
    // The stand-in provider plays the pager, so the Alerts screen shows real deliveries.
    channels: process.env.PROVIDER_URL
      ? [{ type: 'webhook', name: 'pager', url: `${process.env.PROVIDER_URL}/pages`, secret: 'demo-shop' }]
      : [],
  },
  pools: { 'demo-shop': { minWorkers: 2, maxWorkers: 4, concurrency: 10, memoryLimit: '384MB' } },
});
