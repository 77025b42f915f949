// How many other memories have the text of one of these.
MATCH (memory:Memory) WHERE memory.id IN $ids
MATCH (other:Memory {wording: memory.wording}) WHERE NOT other.id IN $ids
RETURN count(DISTINCT other) AS repeats
