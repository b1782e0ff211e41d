resources: [r.yaml]
images:
- {name: redis, tagSuffix: -alpine}
