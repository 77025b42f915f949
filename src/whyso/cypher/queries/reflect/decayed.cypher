// What has lain idle past its time, apart from the owner's word, its evidence, and open conflicts.
CALL () {
  MATCH (item:Fact)
  WHERE item.space = $space AND item.idle_since < datetime($minor_cutoff)
    AND item.status = 'active' AND item.authority <> 'owner' AND item.standing <> 'permanent'
  RETURN item, item.authority IN ['assistant', 'inferred'] OR item.trust < $low_trust AS is_minor
  UNION ALL
  MATCH (item:Memory)
  WHERE item.space = $space AND item.idle_since < datetime($minor_cutoff) AND item.status = 'active'
    AND NOT EXISTS { (item)<-[:EVIDENCED_BY]-(fact) WHERE fact.authority = 'owner' OR fact.standing = 'permanent' }
  RETURN item, item.role = 'assistant' OR item.small_talk AS is_minor
}
WITH item WHERE is_minor OR item.idle_since < datetime($cutoff)
WITH item ORDER BY item.arrival LIMIT $limit
// include reflect/item_words
