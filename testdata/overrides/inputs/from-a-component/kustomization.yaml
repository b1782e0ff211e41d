resources: [base]
components: [large]
