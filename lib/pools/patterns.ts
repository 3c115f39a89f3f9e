/** Whether one of a pool's `queues` patterns, in which `*` stands for any text, takes in this queue. */
export function servesQueue(patterns: readonly string[], queue: string): boolean {
  return patterns.some((pattern) =>
    new RegExp(`^${pattern.split('*').map(RegExp.escape).join('.*')}$`, 's').test(queue),
  );
}
