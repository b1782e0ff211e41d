resources: [base]
