apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers:
      - name: shop
        image: example.com/shop:1.0.0
        args:
        - --log-level={{ .Values.logLevel }}
        - --database=db.{{ .Release.Namespace }}.svc
        envFrom:
        - configMapRef:
            name: shop-settings
