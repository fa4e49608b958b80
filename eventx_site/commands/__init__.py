"""The subcommands of `eventx`."""
