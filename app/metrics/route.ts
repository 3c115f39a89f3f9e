import { handleMetrics } from '@/lib/http/metrics.ts';

export const GET = (request: Request): Promise<Response> => handleMetrics(request);
