helmCharts:
- name: till
  releaseName: r
  repo: https://charts.invalid
  version: 1.0.0
