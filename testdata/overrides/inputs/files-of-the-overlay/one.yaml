size: 3
extra: one
