// The shop's own process. `weir demo` runs it beside `weir work`, and gives both DATABASE_URL and PROVIDER_URL.
import { createClient } from 'weir-queue';
import { createTables } from './shop/database.ts';
import { createLoyaltyTable } from './shop/loyalty.ts';
import { startProvider } from './simulation/provider.ts';
import { startTraffic } from './simulation/traffic.ts';

await startProvider(Number(new URL(process.env.PROVIDER_URL ?? '').port));
await createTables();
await createLoyaltyTable();
startTraffic(createClient());
