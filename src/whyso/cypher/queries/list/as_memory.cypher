// Part of a statement: the memory `item` as it is listed.
RETURN item.arrival AS arrival, item {
  .id, .short_id, .source_id, .source, .session, .seq, .text, .role, .speaker, .project, .metadata, at: toString(item.at),
  valid_to: toString(item.valid_to), derived: coalesce(item.derived, false),
  status: CASE WHEN item.is_unapproved AND item.status = 'retracted' THEN 'proposed' ELSE item.status END
} AS record
