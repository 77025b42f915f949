// What has no idle time never fades.
UNWIND $ids AS id
MATCH (item:Memory|Fact {id: id})
SET item.idle_since = null
