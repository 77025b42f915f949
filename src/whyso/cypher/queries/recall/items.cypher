WITH $memories AS memory_ids, $facts AS fact_ids
// include recall/items_by_id
