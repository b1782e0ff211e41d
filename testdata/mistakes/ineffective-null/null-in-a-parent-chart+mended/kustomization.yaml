helmCharts:
- name: till
  releaseName: r
  valuesInline: {cache: {limits: {memory: 3}}}
