apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: flux-system
  annotations:
    untouched: ${X:=with no variables at all} $$
data:
  HOST: shop.eu.example.com
  PATHS: a/b/c.tar.gz
  WINNER: config-map
  LATER: config-map
  LINES: |
    one
    two
---
apiVersion: v1
kind: Secret
metadata: {name: secrets, namespace: flux-system}
data: {LATER: c2VjcmV0}
stringData: {TOKEN: t0ken}
