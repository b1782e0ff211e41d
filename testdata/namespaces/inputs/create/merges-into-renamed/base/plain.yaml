apiVersion: v1
kind: Namespace
metadata:
  name: base
  labels: {team: a}
