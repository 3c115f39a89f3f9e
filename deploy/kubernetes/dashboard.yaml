apiVersion: apps/v1
kind: Deployment
metadata:
  name: weir-dashboard
spec:
  replicas: 1
  selector:
    matchLabels: { app: weir-dashboard }
  template:
    metadata:
      labels: { app: weir-dashboard }
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      volumes: [{ name: tmp, emptyDir: {} }]
      containers:
        - name: dashboard
          command: [weir, dashboard, --host, 0.0.0.0, --port, "4400"]
          image: registry.example.com/your-app:1.0.0
          envFrom: [{ secretRef: { name: weir } }]
          volumeMounts: [{ name: tmp, mountPath: /tmp }]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          ports: [{ name: http, containerPort: 4400 }]
          resources:
            requests: { cpu: 100m, memory: 384Mi }
            limits: { memory: 768Mi }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 2
---
apiVersion: v1
kind: Service
metadata:
  name: weir-dashboard
  labels: { app: weir-dashboard }
spec:
  selector: { app: weir-dashboard }
  ports: [{ name: http, port: 4400, targetPort: http }]
