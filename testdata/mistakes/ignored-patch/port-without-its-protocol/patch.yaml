apiVersion: v1
kind: Service
metadata:
  name: till
spec:
  ports:
  - {port: 80, targetPort: 9000}
