namespace: prod
helmCharts:
- name: service
  releaseName: r
