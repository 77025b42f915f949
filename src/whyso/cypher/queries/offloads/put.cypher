// Put a text aside, once. The oldest go if the space then has too many.
MERGE (offload:Offload {id: $id})
ON CREATE SET offload += $fields, offload.space = $space, offload.at = datetime($now), offload.expires_at = datetime($expires_at)
WITH offload
CALL () {
  MATCH (old:Offload {space: $space})
  WITH old ORDER BY old.at DESC SKIP $most
  DELETE old
}
RETURN offload {handle: offload.id, .outline, at: toString(offload.at), expires_at: toString(offload.expires_at)} AS offload
