transformers: [move.yaml]
helmCharts:
- name: bare
  releaseName: r
