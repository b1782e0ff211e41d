helmGlobals: {chartHome: ../charts}
helmCharts:
- name: service
  releaseName: r
