{nested: {b: prod}}
