apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: reader
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: policy
---
apiVersion: example.com/v1
kind: Fleet
metadata:
  name: all
---
apiVersion: example.com/v1
kind: Ship
metadata:
  name: one
  namespace: prod
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  name: flow
---
apiVersion: other.example.com/v1
kind: Unknown
metadata:
  name: one
  namespace: prod
