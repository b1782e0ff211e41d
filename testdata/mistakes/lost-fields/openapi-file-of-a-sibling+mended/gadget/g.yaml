apiVersion: shop.example/v1
kind: Gadget
metadata:
  name: g
