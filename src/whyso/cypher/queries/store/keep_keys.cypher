// Add to the keys that seal tombstones, or make the first. No archive holds this node.
MATCH (store:WhysoStore)
SET store.keys = coalesce(store.keys, [])
SET store.keys = store.keys + [key IN $keys WHERE NOT key IN store.keys]
SET store.keys = CASE store.keys WHEN [] THEN [$fresh] ELSE store.keys END
RETURN store.keys AS keys
