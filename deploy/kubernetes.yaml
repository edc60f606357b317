# UNTESTED: this has never been applied to a cluster.
#
#   kubectl create secret generic tockwork \
#     --from-literal=db='jdbc:postgresql://postgres/tockwork?user=tockwork' --from-literal=db-password=... \
#     --from-literal=operator.token="$(openssl rand -hex 24)" --from-literal=viewer.token="$(openssl rand -hex 24)"
#   kubectl apply -f deploy/kubernetes.yaml
#   kubectl port-forward service/tockwork 8080
#
# After a change to the jobs: kubectl rollout restart deployment/tockwork
apiVersion: v1
kind: ConfigMap
metadata:
  name: tockwork
data:
  jobs.yaml: |
    jobs:
      - name: nightly-report
        cron: "30 2 * * *"
        zone: Europe/Berlin
        http: {url: "http://reports/report", method: POST}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tockwork
spec:
  replicas: 2
  selector:
    matchLabels: {app: tockwork}
  template:
    metadata:
      labels: {app: tockwork}
    spec:
      # The 20 s for running jobs, and time to hand back those that are left.
      terminationGracePeriodSeconds: 40
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, fsGroup: 10001}
      containers:
        - name: tockwork
          image: tockwork # Built from deploy/Dockerfile, and pushed to your registry.
          args:
            - serve
            - /etc/tockwork/jobs/jobs.yaml
            - --bind=0.0.0.0
            - --token-file=/etc/tockwork/tokens/operator.token
            - --viewer-token-file=/etc/tockwork/tokens/viewer.token
          env:
            - name: TOCKWORK_DB
              valueFrom: {secretKeyRef: {name: tockwork, key: db}}
            - name: TOCKWORK_DB_PASSWORD
              valueFrom: {secretKeyRef: {name: tockwork, key: db-password}}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /livez, port: http}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: jobs, mountPath: /etc/tockwork/jobs, readOnly: true}
            - {name: tokens, mountPath: /etc/tockwork/tokens, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: jobs
          configMap: {name: tockwork}
        - name: tokens
          secret:
            secretName: tockwork
            defaultMode: 0440
            items:
              - {key: operator.token, path: operator.token}
              - {key: viewer.token, path: viewer.token}
        - name: tmp
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: tockwork
spec:
  selector: {app: tockwork}
  ports:
    - {name: http, port: 8080}
