// A space's texts that have not expired, the latest first, without those of other projects.
MATCH (offload:Offload {space: $space})
WHERE offload.expires_at > datetime($now) AND ($project IS NULL OR coalesce(offload.project, $project) = $project)
WITH offload ORDER BY offload.at DESC
RETURN offload {handle: offload.id, .outline, at: toString(offload.at), expires_at: toString(offload.expires_at)} AS offload
