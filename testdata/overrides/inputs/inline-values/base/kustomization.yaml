helmCharts:
- name: till
  releaseName: r
  valuesInline: {size: 2}
