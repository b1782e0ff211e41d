namespace: prod
helmCharts:
- name: spanning
  releaseName: r
