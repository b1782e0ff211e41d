namespace: prod
components: [c]
