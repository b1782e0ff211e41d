"""`python -m pykustomize`."""

import sys

from pykustomize.cli import main

sys.exit(main())
