apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata:
  name: acme
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata:
  name: edge
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: site
