apiVersion: v1
kind: Service
metadata: {name: deep, namespace: plain}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Namespace
metadata: {name: plain}
