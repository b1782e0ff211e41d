apiVersion: apps/v1
kind: Deployment
metadata:
  name: till
spec:
  template:
    spec:
      containers:
      - {name: till, image: "till:{{ .Values.tag }}"}
