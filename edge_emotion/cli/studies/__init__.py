"""The subcommands of `edge-emotion study`, one to a module."""
