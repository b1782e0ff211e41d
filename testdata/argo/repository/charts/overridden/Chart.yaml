apiVersion: v2
name: overridden
version: 0.1.0
