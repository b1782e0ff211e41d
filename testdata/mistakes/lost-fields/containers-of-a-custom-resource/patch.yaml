apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: till
spec:
  template:
    spec:
      containers:
      - name: till
        env: [{name: MODE, value: live}]
