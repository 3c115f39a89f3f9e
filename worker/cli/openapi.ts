import type { Command } from 'commander';

/** Adds `weir openapi`. */
export function register(program: Command): void {
  program
    .command('openapi')
    .description("print the HTTP API's OpenAPI document; needs no database")
    .action(async () => {
      const { openApiDocument } = await import('../../lib/http/openapi.ts');
      console.log(JSON.stringify(openApiDocument(), null, 2));
    });
}
