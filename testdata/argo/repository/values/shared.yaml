colour: blue
order: [shared]
