helmCharts:
- name: till
  releaseName: r
  valuesFile: v.yaml
  valuesInline: {other: 1}
