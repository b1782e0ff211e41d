namespace: shop
helmCharts:
- name: shop
  releaseName: shop
  namespace: shop
  valuesInline:
    logLevel: debug
configMapGenerator:
- name: shop-settings
  literals:
  - currency=EUR
