namespace: prod
resources:
- ../base
