"""The command line. A client of the service; it never imports the engine."""
