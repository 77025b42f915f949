// Part of a statement: where another id in the space begins like `id`, give both enough characters to tell them apart.
MATCH (item:Memory|Fact) WHERE item.id STARTS WITH left(id, 8)
WITH id, item WHERE item.space = $space
WITH id, collect(item) AS alike WHERE size(alike) > 1
UNWIND alike AS item
SET item.short_id = head([
  length IN range(9, size(item.id)) WHERE single(other IN alike WHERE other.id STARTS WITH left(item.id, length))
  | left(item.id, length)
])
