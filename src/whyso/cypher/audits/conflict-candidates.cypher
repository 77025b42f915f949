// Conflicts that reflection has found and that wait to become active, heaviest first.
WITH null AS only_space
MATCH (later:Fact)-[conflict:CONTRADICTS {state: 'candidate'}]->(earlier:Fact)
WHERE only_space IS NULL OR later.space = only_space
RETURN later.space AS space, conflict.weight AS weight, conflict.signal AS signal, date(conflict.found_at) AS found,
       earlier.text AS earlier, later.text AS later
ORDER BY space, weight DESC
