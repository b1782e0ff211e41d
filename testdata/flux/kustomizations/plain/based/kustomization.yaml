namespace: plain
configMapGenerator:
- {name: generated, literals: [a=b]}
