"""`python -m pykustomize`."""

from pykustomize.cli import main

main()
