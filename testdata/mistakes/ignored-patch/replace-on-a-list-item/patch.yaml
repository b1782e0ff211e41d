apiVersion: apps/v1
kind: Deployment
metadata:
  name: till
spec:
  template:
    spec:
      containers:
      - name: till
        $patch: replace
        image: till:9
