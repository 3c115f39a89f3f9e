// The tracing sample's SDK is the reader's dependency, not Weir's.
declare module '@opentelemetry/sdk-node' {
  export const NodeSDK: new (options: { serviceName: string }) => { start(): void };
}
