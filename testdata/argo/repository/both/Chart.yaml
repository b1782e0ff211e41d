apiVersion: v2
name: both
version: 0.1.0
