namespace: base
helmCharts:
- name: bare
  releaseName: r
