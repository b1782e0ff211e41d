namespace: prod
helmCharts:
- name: subject
  releaseName: r
