apiVersion: v2
name: tidy
version: 1.0.0
