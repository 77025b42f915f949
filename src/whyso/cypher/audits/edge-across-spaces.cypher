// Invariant: No edge joins two spaces.
WITH null AS only_space
MATCH (source)-[edge]->(target)
WHERE source.space <> target.space AND (only_space IS NULL OR only_space IN [source.space, target.space])
RETURN source.space AS space, source.id AS source, type(edge) AS edge, target.space AS other_space, target.id AS target
