apiVersion: apps/v1
kind: Deployment
metadata:
  name: till
spec:
  template:
    spec:
      initContainers:
      - {name: wait, image: 'wait:1'}
      - {name: migrate, image: 'till:3'}
      containers:
      - name: till
        image: till:3
        ports: [{containerPort: 7000}]
