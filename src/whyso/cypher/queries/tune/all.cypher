// A space's overrides and proposals, the earliest first.
MATCH (tuning:Tuning {space: $space})
RETURN tuning.record AS record ORDER BY tuning.created_at, tuning.id
