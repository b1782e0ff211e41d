apiVersion: v1
kind: Service
metadata:
  name: till
spec:
  ports:
  - {port: 80}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: till
spec: {rules: [{backendRefs: [{name: till, namespace: prod, port: 80}]}]}
