import { defineMachine } from 'weir-queue';
import { z } from 'zod';
import { callProvider } from './provider.ts';

/** A trade customer's order, from the quote to the door. Its timers end it if nobody else does. */
export const order = defineMachine('order', {
  initial: 'pending',
  queue: 'billing',
  maxTransitions: 20,
  maxCostUnits: 40,
  data: z.object({
    product: z.string(),
    totalCents: z.int(),
    card: z.string().optional(),
    receipt: z.string().optional(),
    shipment: z.string().optional(),
  }),
  events: { pay: z.object({ card: z.string() }) },
  states: {
    pending: {
      on: {
        pay: [
          {
            to: 'review',
            when: ({ totalCents }) => totalCents > 100_000,
            update: (_data, { card }) => ({ card }),
          },
          { to: 'charging', update: (_data, { card }) => ({ card }) },
        ],
      },
      after: { delay: '2m', to: 'expired' },
    },
    review: { on: { approve: 'charging' }, after: { delay: '2m', to: 'expired' } },
    charging: {
      entry: {
        concurrencyGroup: 'payments',
        costUnits: 2,
        async run({ totalCents, card }, { signal, idempotencyKey }) {
          const receipt = await callProvider('/charges', { totalCents, card, idempotencyKey }, signal);
          return receipt === 'declined' ? { event: 'declined' } : { event: 'charged', data: { receipt } };
        },
      },
      on: { charged: 'shipping', declined: 'pending' },
    },
    shipping: {
      entry: {
        queue: 'warehouse',
        costUnits: 2,
        run: async ({ product }, { signal }) => ({
          data: { shipment: await callProvider('/shipments', { product }, signal) },
        }),
      },
      on: { deliver: 'delivered' },
      after: { delay: '5m', to: 'delivered' },
    },
    delivered: { final: 'completed' },
    expired: { final: 'cancelled' },
  },
});
