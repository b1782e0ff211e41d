apiVersion: apps/v1
kind: Deployment
metadata:
  name: till
spec:
  template:
    spec:
      initContainers:
      - name: wait
      - name: migrate
        env: [{name: MODE, value: live}]
