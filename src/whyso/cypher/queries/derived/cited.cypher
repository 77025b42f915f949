// What these derived memories cite.
MATCH (derived:Memory)-[:RESTS_ON {cited: true}]->(source) WHERE derived.id IN $ids
WITH DISTINCT source ORDER BY source.arrival
RETURN source.id AS id, source.short_id AS short_id, source.text AS text, source.status AS status,
       toString(coalesce(source.at, source.valid_from)) AS at,
       coalesce(source.speaker, source.role, source.authority) AS by
