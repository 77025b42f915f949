"""Access to Neo4j and Qdrant."""
