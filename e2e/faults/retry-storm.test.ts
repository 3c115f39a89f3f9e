import { test } from 'vitest';
import { retryStorm } from '../support/retry-storm.ts';

test('failures that fail again at once are each retried once, through a double click and a restart', () =>
  retryStorm(4500));
