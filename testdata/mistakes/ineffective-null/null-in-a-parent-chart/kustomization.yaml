helmCharts:
- name: till
  releaseName: r
  valuesFile: v.yaml
