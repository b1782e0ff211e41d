namespace: prod
helmCharts:
- name: bare
  releaseName: r
