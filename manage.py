#!/usr/bin/env python
"""The same as the `eventx` command."""

from eventx_site.cli import main

if __name__ == "__main__":
    main()
