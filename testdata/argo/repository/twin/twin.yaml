apiVersion: v1
kind: ConfigMap
metadata: {name: deep-one, namespace: shop}
data: {from: the last source}
