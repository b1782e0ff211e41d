apiVersion: v1
kind: Service
metadata:
  name: eu-db
spec:
  ports:
  - port: 5432
---
apiVersion: v1
kind: Pod
metadata:
  name: eu-web
spec:
  containers:
  - args:
    - eu-db:5432
    - 5432
    - $(SERVICE)
    - $(UNKNOWN)
    - $(open $
    name: web
    workingDir: $(SERVICE)
