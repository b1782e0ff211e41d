resources: [left, right]
