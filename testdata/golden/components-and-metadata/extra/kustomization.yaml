apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
namePrefix: extra-
configMapGenerator:
- {name: extra, literals: [a=b]}
