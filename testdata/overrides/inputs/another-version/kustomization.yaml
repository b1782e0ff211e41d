resources: [base]
helmChartOverrides:
- {releaseName: r, version: 2.0.0}
