resources: [base]
helmChartOverrides:
- {releaseName: r, valuesFiles: [one.yaml, two.yaml], valuesInline: {size: 9}}
