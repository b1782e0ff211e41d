helmCharts:
- name: till
  releaseName: r
  