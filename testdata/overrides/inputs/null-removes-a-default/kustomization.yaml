resources: [base]
helmChartOverrides:
- {releaseName: r, valuesInline: {limits: {cpu: null}}}
