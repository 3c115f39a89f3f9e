import type { NextConfig } from 'next';

// Weir needs no setting. This one only keeps Next from taking the checkout around the example for its root.
const config: NextConfig = { outputFileTracingRoot: process.cwd() };

export default config;
