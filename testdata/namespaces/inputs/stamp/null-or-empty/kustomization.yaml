namespace: prod
helmCharts:
- name: blank
  releaseName: r
