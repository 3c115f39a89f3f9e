# Needs the Prometheus Operator and KEDA.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: weir
spec:
  selector:
    matchLabels: { app: weir-dashboard }
  endpoints:
    - port: http
      path: /metrics
      interval: 15s
      authorization:
        credentials: { name: weir-metrics, key: token }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: weir-workers
spec:
  scaleTargetRef: { name: weir-workers }
  # Schedules fire only while a worker runs. Without any, this may be 0.
  minReplicaCount: 1
  maxReplicaCount: 10
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring:9090
        # The slots wanted: jobs that could start now, and those running. Every dashboard reports the same figures.
        query: (sum(max by (queue) (weir_jobs_startable)) or vector(0)) + max(weir_slots_in_use)
        # The slots of one pod.
        threshold: "20"
        # While the dashboard is not being scraped, keep the pods that there are.
        ignoreNullValues: "false"
