// Ask for these memories and facts to be embedded again.
UNWIND $ids AS id
MATCH (item:Memory|Fact {id: id})
MERGE (mark:Pending {target: item.id, stage: 'embed'})
ON CREATE SET mark.space = item.space, mark.arrival = item.arrival, mark.again = true, mark.due = 0, mark.attempts = 0
RETURN count(item) AS marked
