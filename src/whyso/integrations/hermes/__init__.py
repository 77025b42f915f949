"""Installing the plugin in `plugin/` into a Hermes home, and checking it there."""
