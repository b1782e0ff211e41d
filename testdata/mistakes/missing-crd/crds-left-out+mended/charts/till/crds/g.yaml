apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gadgets.shop.example
spec: {group: shop.example, scope: Namespaced, names: {kind: Gadget, plural: gadgets}}
