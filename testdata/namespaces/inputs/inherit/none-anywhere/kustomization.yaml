helmCharts:
- name: service
  releaseName: r
