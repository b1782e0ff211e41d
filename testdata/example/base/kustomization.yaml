helmCharts:
- name: shop
  releaseName: shop
