// Restart the idle time of shown edges, and give each one entry for each conversation that it was shown in.
MATCH (space:Space {space: $space})
SET space.edge_shown_at = datetime($now)
WITH space
CALL () {
  UNWIND $edges AS shown
  MATCH ()-[edge:RELATED]->() WHERE elementId(edge) = shown.edge
  SET edge.weight = shown.weight, edge.last_shown_at = datetime(shown.at),
      edge.idle_since = CASE WHEN NOT shown.lasts THEN datetime(shown.at) END,
      edge.state = CASE WHEN shown.lasts THEN edge.state ELSE 'active' END, edge.invalidated_at = null
}
UNWIND $entries AS new
MERGE (entry:LedgerEntry {id: new.id})
ON CREATE SET entry.space = $space, entry.first = new.first, entry.second = new.second, entry.tier = new.tier,
              entry.state = 'open'
SET entry.at = datetime(new.at), entry.brought = new.brought
