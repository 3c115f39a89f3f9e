import { test } from 'vitest';
import { retryStorm } from '../support/retry-storm.ts';

test('200,000 failures that fail again at once are each retried once', () => retryStorm(200_000));
