apiVersion: v2
name: till
version: 1.0.0
dependencies:
- {name: lib, version: ^1, repository: 'file://../../lib'}
