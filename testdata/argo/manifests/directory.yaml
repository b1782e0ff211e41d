---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: directory:/ConfigMap:default/no-namespace
  name: no-namespace
  namespace: default
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: directory:/ConfigMap:shop/hidden
  name: hidden
  namespace: shop
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: directory:/ConfigMap:shop/json
  name: json
  namespace: shop
---
apiVersion: v1
data:
  number: "1.10"
  quoted: "yes"
immutable: true
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: directory:/ConfigMap:shop/no-namespace
  name: no-namespace
  namespace: shop
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: directory:/Namespace:shop/listed
  name: listed
---
apiVersion: example.com/v1
kind: Unknown
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: directory:example.com/Unknown:shop/unknown
  name: unknown
  namespace: shop
