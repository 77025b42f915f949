// What has faded.
CALL () {
  MATCH (item:Memory) WHERE item.space = $space AND item.arrival > 0 RETURN item
  UNION ALL
  MATCH (item:Fact) WHERE item.space = $space AND item.arrival > 0 RETURN item
}
WITH item WHERE item.status = 'archived'
// include reflect/item_words
