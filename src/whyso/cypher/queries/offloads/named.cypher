// The texts that an erasure names.
MATCH (offload:Offload {space: $space})
WHERE $everything OR offload.id IN $ids OR offload.session = $session
  OR any(text IN [offload.text, offload.outline, offload.session, offload.project] WHERE normalize(text, NFKC) =~ $containing)
RETURN offload.id AS id, offload.outline AS outline ORDER BY offload.at
