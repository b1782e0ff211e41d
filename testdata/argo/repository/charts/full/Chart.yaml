apiVersion: v2
name: full
version: 0.1.0
dependencies:
- {name: probe, version: 1.2.0, repository: "file://../probe"}
