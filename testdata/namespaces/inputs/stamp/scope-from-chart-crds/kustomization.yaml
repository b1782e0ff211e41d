namespace: prod
helmCharts:
- name: scopes
  releaseName: r
