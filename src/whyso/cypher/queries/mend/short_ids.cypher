// Lengthen the printed ids that are not unique.
CALL () {
  MATCH (item:Memory) WHERE item.space = $space AND item.arrival > 0 RETURN item.id AS whole
  UNION ALL
  MATCH (item:Fact) WHERE item.space = $space AND item.arrival > 0 RETURN item.id AS whole
}
WITH left(whole, 8) AS id, count(*) AS items WHERE items > 1
// include store/lengthen_ids
