tier: a
tier: b
