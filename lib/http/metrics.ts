import { type Backend, sharedBackend } from '../auth/backend.ts';
import { perform } from '../operations/operation.ts';
import { getPrometheusText, prometheusContentType } from '../telemetry/prometheus.ts';
import { requireActor } from './api.ts';
import { respond } from './responses.ts';

/** Answers `GET /metrics`. */
export function handleMetrics(request: Request, backend?: Backend): Promise<Response> {
  return respond(async () => {
    const actor = await requireActor(request, backend);
    const text = await perform(getPrometheusText, { sql: (backend ?? sharedBackend()).sql, actor }, {});
    return new Response(text, { headers: { 'content-type': prometheusContentType } });
  });
}
