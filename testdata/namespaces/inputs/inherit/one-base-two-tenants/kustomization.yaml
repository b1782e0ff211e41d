resources: [a, b]
