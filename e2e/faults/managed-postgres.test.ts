import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../lib/index.ts';
import { makeCertificate, startManagedServer } from '../support/managed-server.ts';
import { startTour, takeTour } from '../support/tour/tour.ts';

test('every feature works over TLS, with no privilege and unusual settings', {
  timeout: 180_000,
}, async () => {
  const server = await startManagedServer({ isolation: 'serializable', tls: true });
  const verifying = (authority: string) => `${server.url}?sslmode=verify-full&sslrootcert=${authority}`;
  const tour = await startTour(`${server.url}?sslmode=require`, verifying(server.certificate));
  await takeTour(tour);

  expect(await tour.shop`select from pg_extension where extname <> 'plpgsql'`).toHaveLength(0);
  // Only the application's own transactions, which are serializable, may have been refused.
  const refusals = server.log().match(/ERROR: .*\n(.*\n)*?.*STATEMENT: .*\n.*/g) ?? [];
  expect(
    refusals.filter((entry) => !/serialize[\s\S]*(_once|commit|shop\.)|lock timeout/.test(entry)),
  ).toEqual([]);

  for (const [databaseUrl, reason] of [
    [server.url, /no encryption/],
    [verifying(makeCertificate(server.data, 'other')), /certificate/],
    [verifying(server.certificate).replace('127.0.0.1', 'localhost'), /does not match/],
  ] as const) {
    const weir = createClient({ databaseUrl });
    onTestFinished(weir.close);
    await expect(weir.enqueue('echo', null)).rejects.toThrow(reason);
  }
});
