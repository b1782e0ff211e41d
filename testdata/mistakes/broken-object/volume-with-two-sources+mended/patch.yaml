apiVersion: apps/v1
kind: Deployment
metadata:
  name: till
spec:
  template:
    spec:
      volumes: [{name: data, emptyDir: null, persistentVolumeClaim: {claimName: till}}]
