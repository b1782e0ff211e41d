- id: pykustomize-check
  name: pykustomize check
  description: Find what kustomize and Helm get wrong in silence.
  language: python
  entry: pykustomize check
  args: [--recursive, --enable-helm]
  # A change to any file, such as an env file or a template, can show in roots far from it.
  pass_filenames: false
  always_run: true
  # The crypto extra. Naming it with this project's name would make pip look on PyPI.
  additional_dependencies: ["cryptography>=43", "bcrypt>=4.1"]
