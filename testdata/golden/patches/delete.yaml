$patch: delete
apiVersion: v1
kind: ConfigMap
metadata:
  name: unwanted
