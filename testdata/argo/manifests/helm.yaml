---
apiVersion: v1
data:
  namespace: shop
  values: '{"colour":"red","global":{},"sizes":{"large":2,"small":1}}'
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: helm:/ConfigMap:shop/helm
  name: helm
  namespace: shop
---
apiVersion: v1
data:
  which: last
immutable: true
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: helm:/ConfigMap:shop/twice
    config.kubernetes.io/local-config: "true"
  name: twice
  namespace: shop
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gadgets.example.com
spec:
  group: example.com
  names:
    kind: Gadget
    plural: gadgets
  scope: Namespaced
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: helm:rbac.authorization.k8s.io/ClusterRole:shop/reader
  name: reader
