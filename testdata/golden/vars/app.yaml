apiVersion: v1
kind: Service
metadata:
  name: db
spec:
  ports: [{port: 5432}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    args: ["$(SERVICE):$(PORT)", "$(PORT)", "$$(SERVICE)", "$(UNKNOWN)", "$(open $$"]
    workingDir: $(SERVICE)
