resources: [base]
helmChartOverrides:
- {releaseName: absent, valuesInline: {size: 2}}
