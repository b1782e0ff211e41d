apiVersion: v2
name: shop
version: 1.2.3
dependencies:
- {name: common, version: 1.x, repository: "file://../common"}
