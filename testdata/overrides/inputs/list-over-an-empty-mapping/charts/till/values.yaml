extra: {}
