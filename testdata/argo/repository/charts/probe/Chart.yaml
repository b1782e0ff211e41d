apiVersion: v2
name: probe
version: 1.2.0
