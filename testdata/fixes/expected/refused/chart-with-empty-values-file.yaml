apiVersion: v1
data:
  size: "2"
kind: ConfigMap
metadata:
  name: sized
