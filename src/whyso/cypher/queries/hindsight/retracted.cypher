// The server no longer has this copy. If it may yet arrive there, it is deleted again later.
MATCH (copy:Copy {id: $id})
SET copy.state = CASE WHEN $may_yet_arrive THEN copy.state ELSE 'retracted' END,
    copy.retracted_at = CASE WHEN NOT $may_yet_arrive THEN datetime($now) END
FOREACH (edge IN [(copy)-[edge:COPY_OF]->() | edge] | DELETE edge)
