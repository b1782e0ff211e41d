limits: {cpu: 1, memory: 2}
