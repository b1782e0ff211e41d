apiVersion: v1
data:
  currency: EUR
kind: ConfigMap
metadata:
  name: shop-settings-m5966c92m9
  namespace: production
---
apiVersion: v1
data:
  currency: EUR
kind: ConfigMap
metadata:
  name: shop-settings-m5966c92m9
  namespace: staging
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  namespace: production
spec:
  replicas: 3
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers:
      - args:
        - --log-level=warn
        - --database=db.production.svc
        envFrom:
        - configMapRef:
            name: shop-settings-m5966c92m9
        image: example.com/shop:1.0.0
        name: shop
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  namespace: staging
spec:
  replicas: 1
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers:
      - args:
        - --log-level=debug
        - --database=db.staging.svc
        envFrom:
        - configMapRef:
            name: shop-settings-m5966c92m9
        image: example.com/shop:1.0.0
        name: shop
