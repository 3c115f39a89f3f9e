import type { NextConfig } from 'next';

const config: NextConfig = {
  output: 'standalone',
  // A lockfile in a folder above the checkout would otherwise move the root, and the output's layout.
  outputFileTracingRoot: process.cwd(),
  // A placeholder; see scripts/base-path.js.
  basePath: process.env.WEIR_BUILD_BASE_PATH,
  // nginx redirects /ops/queue to /ops/queue/, and Next would redirect it back.
  skipTrailingSlashRedirect: true,
  // A browser asks for this on a page that names no icon, as Next's shell for a 403 or a 404 does until it renders.
  rewrites: async () => [{ source: '/favicon.ico', destination: '/icon.svg' }],
  images: { unoptimized: true },
  poweredByHeader: false,
  devIndicators: false,
  // For `forbidden()`, which answers a page with 403.
  experimental: { authInterrupts: true },
  // `npm test` type-checks the whole source once.
  typescript: { ignoreBuildErrors: true },
};

export default config;
