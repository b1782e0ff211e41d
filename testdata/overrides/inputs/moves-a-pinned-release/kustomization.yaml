resources: [base]
helmChartOverrides:
- {releaseName: r, namespace: prod}
