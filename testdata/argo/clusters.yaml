apiVersion: v1
kind: Secret
metadata:
  name: dev
  namespace: argocd
  labels: {argocd.argoproj.io/secret-type: cluster, env: dev}
stringData: {name: dev, server: "https://127.0.0.1:1"}
---
apiVersion: v1
kind: Secret
metadata:
  name: prod
  namespace: argocd
  labels: {argocd.argoproj.io/secret-type: cluster, env: prod}
  annotations: {note: careful}
data: {name: UHJvZF9FVQ==, server: aHR0cHM6Ly8xMjcuMC4wLjE6Mg==, project: ZGVmYXVsdA==}
