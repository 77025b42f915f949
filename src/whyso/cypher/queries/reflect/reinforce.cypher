// Set new weights and close the entries that earned them, together, so that each entry counts exactly once.
CALL () {
  UNWIND $edges AS new
  MATCH ()-[edge:RELATED]->() WHERE elementId(edge) = new.edge
  SET edge.weight = new.weight, edge.reinforcements = coalesce(edge.reinforcements, 0) + new.times
}
UNWIND $entries AS id
MATCH (entry:LedgerEntry {id: id})
SET entry.state = 'applied'
