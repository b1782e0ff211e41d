resources: [base]
helmChartOverrides:
- {name: till, valuesInline: {hosts: [c]}}
