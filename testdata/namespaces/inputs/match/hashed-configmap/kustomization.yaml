namespace: prod
helmCharts:
- name: bare
  releaseName: r
configMapGenerator:
- name: settings
  literals: [MODE=fast]
