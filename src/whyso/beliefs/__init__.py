"""Facts in the graph: settling claims into them, reading them at any time, and the owner's say."""
