# Create this, and wait for it, before each rollout. Workers refuse a database that is behind their release.
apiVersion: batch/v1
kind: Job
metadata:
  generateName: weir-migrate-
spec:
  backoffLimit: 3
  ttlSecondsAfterFinished: 86400
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      volumes: [{ name: tmp, emptyDir: {} }]
      containers:
        - name: migrate
          command: [weir, migrate]
          image: registry.example.com/your-app:1.0.0
          envFrom: [{ secretRef: { name: weir } }]
          volumeMounts: [{ name: tmp, mountPath: /tmp }]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { memory: 256Mi }
