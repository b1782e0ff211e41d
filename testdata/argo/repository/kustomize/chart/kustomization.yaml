helmGlobals: {chartHome: ../../charts}
helmCharts:
- name: probe
  releaseName: db
  valuesFile: values.yaml
