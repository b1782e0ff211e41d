configMapGenerator:
- {name: only-generated, literals: [a=b]}
