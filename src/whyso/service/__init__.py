"""The HTTP service, which wires the engine together."""
