apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: till
spec: {rules: [{backendRefs: [{name: till, port: 80}]}]}
