"""The command line. Each command is a module with `configure_parser` and `run_command`."""
