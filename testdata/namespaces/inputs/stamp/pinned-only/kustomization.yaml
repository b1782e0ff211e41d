helmCharts:
- name: bare
  releaseName: r
  namespace: own
