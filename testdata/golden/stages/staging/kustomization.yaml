namespace: staging
resources:
- ../base
helmChartOverrides:
- releaseName: shop
  namespace: staging
