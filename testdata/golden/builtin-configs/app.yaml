apiVersion: v1
kind: Pod
metadata: {name: web, namespace: kept}
spec:
  path: /data/web
  containers: [{name: web, image: web}]
