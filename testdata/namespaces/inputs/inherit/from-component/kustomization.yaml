components: [c]
helmCharts:
- name: service
  releaseName: r
