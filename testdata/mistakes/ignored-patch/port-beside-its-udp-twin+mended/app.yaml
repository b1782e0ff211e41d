apiVersion: v1
kind: Service
metadata:
  name: till
spec:
  ports:
  - {name: web, port: 80, protocol: TCP}
