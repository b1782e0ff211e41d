"""CEL, the language of a CRD's `x-kubernetes-validations`.

`syntax` reads a rule, `evaluation` runs it with `functions`, and `rules` applies those of a schema
to an object. A rule that we cannot run raises UnsupportedError: it neither passes nor fails.
"""
