helmCharts:
- name: till
  releaseName: r
  valuesInline: {tag: '20260314'}
