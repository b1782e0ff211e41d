helmCharts:
- name: repeats
  releaseName: r
