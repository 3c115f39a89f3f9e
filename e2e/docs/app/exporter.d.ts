// The tracing sample's exporter is the reader's dependency, not Weir's.
declare module '@opentelemetry/exporter-trace-otlp-http' {
  export const OTLPTraceExporter: new () => import('@opentelemetry/sdk-trace-node').SpanExporter;
}
