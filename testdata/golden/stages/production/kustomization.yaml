namespace: production
resources:
- ../base
helmChartOverrides:
- releaseName: shop
  namespace: production
  valuesFiles:
  - values.yaml
  valuesInline:
    replicas: 3
