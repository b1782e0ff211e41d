"""`python -m pykustomize`."""

from pykustomize.cli import main

if __name__ == "__main__":
    main()
