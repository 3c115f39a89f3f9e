import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from 'weir-queue';
import { CardDeclined, placeOrder } from '../shop/checkout.ts';
import { classifyReview, describeProduct, translateCatalogue } from '../shop/content.ts';
import { exportOrders } from '../shop/exports.ts';
import { rewardCustomers } from '../shop/loyalty.ts';
import { sendNewsletter } from '../shop/newsletter.ts';
import { research } from '../shop/research.ts';
import { followOrder, tendHeldRuns } from './people.ts';
import { between, chance, oneOf } from './random.ts';

const tenant = () =>
  oneOf(['acme', 'acme', 'birchwood', 'birchwood', 'copperline', 'driftwood', 'evergreen']);
const product = () => oneOf(['kettle', 'desk lamp', 'wool blanket', 'chef’s knife', 'rucksack', 'teapot']);
const review = () => oneOf(['Just what I needed.', 'Arrived late and dented.', 'Good, for the price.']);
const language = () => oneOf(['German', 'French', 'Japanese', 'Portuguese']);
const digits = (count: number) => String(Math.floor(between(10 ** (count - 1), 10 ** count)));

/** One customer checks out. Some are businesses, a few mistype their tax id, and a few cards are declined. */
async function checkOut(weir: Client): Promise<void> {
  const basket = {
    tenant: tenant(),
    email: `customer${digits(4)}@example.com`,
    product: product(),
    totalCents: Math.round(between(900, 24_000)),
    taxId: chance(0.3) ? `DE${digits(chance(0.025) ? 8 : 9)}` : null,
  };
  try {
    await placeOrder(weir, basket, async () => {
      if (chance(0.04)) throw new CardDeclined();
    });
  } catch (error) {
    if (!(error instanceof CardDeclined)) throw error;
  }
}

/** Sends the shop steady and bursty traffic for as long as the process lives. */
export function startTraffic(weir: Client): void {
  const anExport = (name: string) => ({ tenant: name, limit: oneOf([100, 250, 500, 500, 1000]) });
  const aProduct = () => ({ tenant: tenant(), product: product() });

  steadily(2, () => checkOut(weir));
  steadily(3, () => weir.enqueue(classifyReview, { product: product(), text: review() }));
  steadily(0.7, () => weir.enqueue(describeProduct, aProduct()));
  steadily(0.12, () =>
    weir.enqueue(translateCatalogue, { tenant: tenant(), language: language(), pages: oneOf([4, 6, 8]) }),
  );
  steadily(0.7, () => weir.enqueue(exportOrders, anExport(tenant())));
  // An order lasts a while, and the next does not wait for it.
  steadily(0.25, async () => void followOrder(weir, product()).catch(report));

  // A thorough run wants a second round that it cannot afford, and an exhaustive one plans too many searches.
  const investigate = (depth: 'quick' | 'thorough' | 'exhaustive') => () =>
    weir.workflows.start(research, { topic: product(), depth });
  inBursts(0, 75, investigate('thorough'));
  inBursts(3, 12, investigate('quick'));
  inBursts(0, 240, investigate('exhaustive'));
  inBursts(20, 20, () => tendHeldRuns(weir));

  // A catalogue import fills the model's budget.
  inBursts(1, 40, () => weir.enqueueMany(describeProduct, Array.from({ length: 36 }, aProduct)));
  // One tenant asks for a pile of exports, and the others' go on.
  inBursts(2, 55, () => weir.enqueueMany(exportOrders, Array(18).fill(tenant()).map(anExport)));
  // A newsletter grows the pool, which shrinks again once it is out.
  inBursts(15, 100, () => {
    const sender = tenant();
    return weir.enqueueMany(
      sendNewsletter,
      Array.from({ length: 160 }, (_, segment) => ({ tenant: sender, segment })),
    );
  });
  // A batch of loyalty rewards, of which a few fail.
  inBursts(5, 60, () => rewardCustomers(weir, tenant(), Math.round(between(40, 120))));
  // A flash sale.
  inBursts(8, 70, async () => {
    for (let customer = 0; customer < 80; customer++) await Promise.all([checkOut(weir), sleep(40)]);
  });
}

function report(error: Error): void {
  console.error(`The shop turned a request away: ${error.message}`);
}

/** Random arrivals, at a rate that swells and ebbs over a few minutes. */
function steadily(perSecond: number, action: () => Promise<unknown>): void {
  const tide = () => 1 + 0.3 * Math.sin(Date.now() / 30_000);
  void repeat(0, () => -Math.log(1 - Math.random()) / (perSecond * tide()), action);
}

function inBursts(firstAfterSeconds: number, everySeconds: number, action: () => Promise<unknown>): void {
  void repeat(firstAfterSeconds, () => everySeconds * between(0.8, 1.2), action);
}

async function repeat(
  firstSeconds: number,
  gapSeconds: () => number,
  action: () => Promise<unknown>,
): Promise<never> {
  await sleep(firstSeconds * 1000);
  for (;;) {
    await action().catch(report);
    await sleep(gapSeconds() * 1000);
  }
}
