key: ''
