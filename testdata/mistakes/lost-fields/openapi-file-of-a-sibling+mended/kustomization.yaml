resources: [till, gadget]
