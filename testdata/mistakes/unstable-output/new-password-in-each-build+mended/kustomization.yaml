helmCharts:
- name: till
  releaseName: r
  valuesInline: {key: set}
  