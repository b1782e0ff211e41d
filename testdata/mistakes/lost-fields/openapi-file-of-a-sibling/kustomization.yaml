resources: [gadget, till]
