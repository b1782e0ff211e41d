# Both stages in one build: the base is reached in two ways, and takes each way's overrides.
resources:
- staging
- production
