size: 1
image: {name: till, tag: old}
limits: {cpu: 1, memory: 2}
hosts: [a, b]
