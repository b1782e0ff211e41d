colour: red
sizes: {small: 1, large: 2}
