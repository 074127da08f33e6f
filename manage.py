#!/usr/bin/env python
"""Django's command line, with the embedded services running for the commands that need them."""

import sys

from memguard_site.cli import manage

if __name__ == "__main__":
    sys.exit(manage(sys.argv))
