resources: [base]
helmChartOverrides:
- {releaseName: r, valuesFiles: [../v.yaml]}
