apiVersion: v2
name: sized
version: 1.0.0
