import { test } from 'vitest';
import { chargeUnderFire } from './charges.ts';

test('with workers killed at random during 5,000 charges, the ledger has one row for each order', () =>
  chargeUnderFire(5000, 150));
