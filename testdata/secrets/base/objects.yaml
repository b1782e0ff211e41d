apiVersion: v1
kind: Secret
metadata:
  name: login
  annotations:
    team: shop
stringData:
  password: tr0ub4dor
  quoted: "tr0ub4dor"
  config: |
    db:
      password: tr0ub4dor
data: {encoded: dHIwdWI0ZG9y, again: dHIwdWI0ZG9y}
---
apiVersion: v1
kind: Pod
metadata:
  name: app
spec:
  containers:
  - name: app
    args: [$(PASSWORD)]
    env:
    - {name: PASSWORD, value: unset}
