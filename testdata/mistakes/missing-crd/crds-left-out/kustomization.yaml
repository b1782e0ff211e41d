helmCharts:
- name: till
  releaseName: r
  includeCRDs: false
