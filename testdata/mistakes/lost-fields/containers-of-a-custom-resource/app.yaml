apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: till
spec:
  template:
    spec:
      containers:
      - name: till
        image: till:3
        ports: [{containerPort: 7000}]
