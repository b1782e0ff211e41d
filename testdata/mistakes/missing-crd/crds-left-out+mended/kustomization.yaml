helmCharts:
- name: till
  releaseName: r
  includeCRDs: true
