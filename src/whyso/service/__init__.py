"""The service's process, and its fronts: routes, the agent's tools and the spool. Each only calls the engine."""
