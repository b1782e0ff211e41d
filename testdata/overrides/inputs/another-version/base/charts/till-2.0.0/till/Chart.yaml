apiVersion: v2
name: till
version: 2.0.0
