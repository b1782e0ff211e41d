colour: green
sizes: {large: 3}
