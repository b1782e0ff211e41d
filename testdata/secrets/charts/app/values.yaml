password: tr0ub4dor
encoded: dHIwdWI0ZG9y
json: '{"key": "tr0ub4dor"}'
extra: {default: tr0ub4dor}
version: 1.0.0-tr0ub4dor
