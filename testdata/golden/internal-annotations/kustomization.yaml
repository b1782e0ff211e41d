resources: [app.yaml]
sortOptions: {order: fifo}
