// Invariant: Every association weighs from 0 up to, but not including, 1.
WITH null AS only_space
MATCH (source)-[edge:RELATED]->(target)
WHERE (only_space IS NULL OR source.space = only_space) AND NOT coalesce(0 <= edge.weight < 1, false)
RETURN source.space AS space, source.id AS source, target.id AS target, edge.tier AS tier, edge.weight AS weight
