path: elsewhere
helm:
  releaseName: for-all
  valuesObject: {dropped: null, added: 1}
  parameters: [{name: from, value: all}]
