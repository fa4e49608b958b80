"""The tools that EventX is measured beside. Each is installed in an environment of its own."""
