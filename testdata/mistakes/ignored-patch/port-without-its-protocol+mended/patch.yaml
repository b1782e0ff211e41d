apiVersion: v1
kind: Service
metadata:
  name: till
spec:
  ports:
  - {port: 80, protocol: TCP, targetPort: 9000}
