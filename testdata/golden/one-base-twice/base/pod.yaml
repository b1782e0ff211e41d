apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  volumes:
  - name: token
    secret: {secretName: token}
