// Entities that may be one. A model took them for one, or one name is the other's first or last word, or they differ
// only in punctuation. `whyso entity merge` joins them.
WITH null AS only_space
CALL (only_space) {
  MATCH (one:Entity)-[:MAYBE_SAME_AS]->(other:Entity)
  WHERE only_space IS NULL OR one.space = only_space
  RETURN one, other, 'a model matched them' AS because
  UNION
  MATCH (entity:Entity)
  WHERE only_space IS NULL OR entity.space = only_space
  WITH entity, split(entity.key, ' ') AS words,
       reduce(key = entity.key, mark IN [' ', '-', '.', '_'] | replace(key, mark, '')) AS bare
  UNWIND [[bare, true], [words[0], size(words) = 1], [words[-1], size(words) = 1]] AS form
  WITH entity.space AS space, form[0] AS key,
       collect(DISTINCT entity) AS holders, collect(DISTINCT CASE WHEN form[1] THEN entity END) AS wholes
  WHERE 1 < size(holders) <= 4 AND NOT key =~ '.*\\d.*'
  UNWIND wholes AS one
  UNWIND holders AS other
  WITH one, other, wholes WHERE NOT other IN wholes OR one.id < other.id
  RETURN one, other, 'the names are alike' AS because
}
WITH one, other, because WHERE NOT EXISTS { (one)-[:SAME_AS*1..2]-(other) }
RETURN one.space AS space, one.name AS name, other.name AS other_name, collect(because) AS because
ORDER BY space, name, other_name
