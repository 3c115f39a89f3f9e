import {
  type Context,
  isSpanContextValid,
  ProxyTracerProvider,
  ROOT_CONTEXT,
  trace,
} from '@opentelemetry/api';

const noProvider = new ProxyTracerProvider().getDelegate();

/** The tracer provider of the OpenTelemetry SDK that the application has registered, if it has. */
export function registeredProvider(): object | undefined {
  // The API always registers its proxy, whichever copy of it the SDK uses.
  const provider = (trace.getTracerProvider() as ProxyTracerProvider).getDelegate();
  return provider === noProvider ? undefined : provider;
}

/** The active span as a W3C `traceparent`; undefined outside a trace. */
export function currentTraceparent(): string | undefined {
  const span = trace.getActiveSpan()?.spanContext();
  if (!span || !isSpanContextValid(span)) return undefined;
  return `00-${span.traceId}-${span.spanId}-${span.traceFlags.toString(16).padStart(2, '0')}`;
}

/** The context that continues a `traceparent`. As the standard asks, a malformed one starts a new trace. */
export function contextOf(traceparent: string | undefined): Context {
  const [, traceId, spanId, flags] =
    /^00-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})$/.exec(traceparent ?? '') ?? [];
  if (!traceId || !spanId || !flags) return ROOT_CONTEXT;
  return trace.setSpanContext(ROOT_CONTEXT, {
    traceId,
    spanId,
    traceFlags: Number.parseInt(flags, 16),
    isRemote: true,
  });
}
