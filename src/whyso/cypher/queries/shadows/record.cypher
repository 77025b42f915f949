// What a job or a lane would have done. Only the latest few are kept, and nothing that was erased meanwhile.
CREATE (shadow:Shadow {space: $space, name: $name, at: datetime($now), counts: $counts, session: $session})
SET shadow.would = [id IN $would WHERE EXISTS { (:Memory {id: id}) } OR EXISTS { (:Fact {id: id}) }],
    shadow.dropped = [id IN $dropped WHERE EXISTS { (:Memory {id: id}) } OR EXISTS { (:Fact {id: id}) }]
WITH shadow
MATCH (old:Shadow {space: $space, name: $name})
WITH old ORDER BY old.at DESC SKIP $most
DELETE old
