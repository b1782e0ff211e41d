apiVersion: v2
name: subject
version: 1.0.0
