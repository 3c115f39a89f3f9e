apiVersion: apps/v1
kind: Deployment
metadata:
  name: weir-workers
spec:
  # No `replicas`: applying this again would undo what the autoscaler decided.
  selector:
    matchLabels: { app: weir-workers }
  strategy:
    rollingUpdate: { maxUnavailable: 0 }
  template:
    metadata:
      labels: { app: weir-workers }
    spec:
      # The config's shutdownGrace, and 10 s to hand back the jobs that did not finish.
      terminationGracePeriodSeconds: 35
      # Makes the pod's pause process the one that reaps what handlers leave behind.
      shareProcessNamespace: true
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      volumes: [{ name: tmp, emptyDir: {} }]
      containers:
        - name: workers
          # 2 workers of 10 slots are the 20 slots a pod that autoscaling.yaml counts on.
          command: [weir, work, --health-port, "4401", --max-workers, "2", --concurrency, "10"]
          image: registry.example.com/your-app:1.0.0
          envFrom: [{ secretRef: { name: weir } }]
          volumeMounts: [{ name: tmp, mountPath: /tmp }]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          ports: [{ name: health, containerPort: 4401 }]
          # Weir reads the memory limit, and defers jobs that would not fit under it.
          resources:
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 1Gi }
          # Loading a large config can keep the process too busy to answer.
          startupProbe:
            httpGet: { path: /healthz, port: health }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: health }
            timeoutSeconds: 5
          # Stops a rollout whose workers cannot start.
          readinessProbe:
            httpGet: { path: /readyz, port: health }
            timeoutSeconds: 2
