size: 1
kept: default
list: [a, b]
