helm:
  parameters: [{name: from, value: own}]
