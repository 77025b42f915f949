"""whyso inside other programs. These are clients: none imports the engine."""
