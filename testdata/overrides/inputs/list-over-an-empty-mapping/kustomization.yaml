helmCharts:
- name: till
  releaseName: r
  valuesInline: {extra: [a]}
