showCapabilities: true
