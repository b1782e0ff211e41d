apiVersion: v2
name: blank
version: 1.0.0
