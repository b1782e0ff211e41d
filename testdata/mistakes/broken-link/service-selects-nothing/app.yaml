---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: till
spec:
  selector: {matchLabels: {app: till}}
  template:
    metadata: {labels: {app: till}}
    spec:
      containers:
      - name: till
        image: till:1
---
apiVersion: v1
kind: Service
metadata:
  name: till
spec:
  selector: {app: tills}
  ports: [{name: http, port: 80}]
