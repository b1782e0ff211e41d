helmCharts:
- name: sized
  releaseName: r
  valuesInline: {size: 2}
