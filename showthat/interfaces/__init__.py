"""Ways in other than the command line. Each is a thin layer on the engine."""
