apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
spec:
  replicas: 2
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  selector:
    matchLabels:
      app: app
  template:
    metadata:
      labels:
        app: app
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      # Longer than the preStop sleep and --drain-timeout together.
      terminationGracePeriodSeconds: 40
      containers:
        - name: app
          image: app:1 # built from the Dockerfile beside this file
          ports:
            - name: http
              containerPort: 3000
            - name: metrics
              containerPort: 9464
          resources:
            limits:
              cpu: "2" # --loops=auto follows this
              memory: 256Mi
          readinessProbe:
            httpGet:
              path: /readyz
              port: metrics
            periodSeconds: 2
          livenessProbe:
            httpGet:
              path: /healthz
              port: metrics
          lifecycle:
            # Traffic is still routed here for a moment after the pod is told to stop.
            preStop:
              sleep:
                seconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: app
spec:
  selector:
    app: app
  ports:
    - port: 80
      targetPort: http
