// Restart the idle time of these memories and facts, and say which of them were archived.
UNWIND $items AS used
MATCH (item:Memory|Fact {id: used.id})
SET item.idle_since = datetime(used.at)
WITH item WHERE item.status = 'archived'
RETURN item.id AS id
