apiVersion: v1
data:
  database: shop-db.prod.svc:5432
kind: ConfigMap
metadata:
  name: shop
  namespace: prod
---
apiVersion: v1
kind: Service
metadata:
  name: shop-db
  namespace: prod
spec:
  ports:
  - port: 5432
