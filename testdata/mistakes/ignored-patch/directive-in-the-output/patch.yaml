apiVersion: apps/v1
kind: Deployment
metadata:
  name: till
spec:
  template:
    spec:
      $setElementOrder/containers: [{name: till}]
      containers:
      - {name: till, image: 'till:9'}
