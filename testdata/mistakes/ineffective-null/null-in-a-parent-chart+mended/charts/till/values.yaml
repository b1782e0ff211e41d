cache: {limits: {cpu: null}}
