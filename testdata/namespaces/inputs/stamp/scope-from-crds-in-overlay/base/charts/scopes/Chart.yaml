apiVersion: v2
name: scopes
version: 1.0.0
