apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
helmChartOverrides:
- {releaseName: r, valuesInline: {size: 8}}
