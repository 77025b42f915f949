// A text that was put aside in this space, unless it has expired.
MATCH (offload:Offload {id: $id}) WHERE offload.space = $space AND offload.expires_at > datetime($now)
RETURN offload.text AS text
