apiVersion: v2
name: issuer
version: 1.0.0
