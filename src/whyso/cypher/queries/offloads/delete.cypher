// Delete these texts, and any that has expired.
MATCH (offload:Offload {space: $space}) WHERE offload.id IN $ids OR offload.expires_at <= datetime($now)
DELETE offload
RETURN count(*) AS deleted
