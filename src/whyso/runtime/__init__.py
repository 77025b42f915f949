"""Fetching, starting and stopping the managed Neo4j and the service."""
