"""Every feature through each interface, on a small input and on one a hundred times as large."""
