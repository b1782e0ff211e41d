apiVersion: v2
name: spanning
version: 1.0.0
