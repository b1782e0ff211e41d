{size: 3, nested: {a: base, b: base}}
