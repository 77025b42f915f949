// Count an erasure. Until the store is compacted, its files may hold the words.
MATCH (store:WhysoStore)
SET store.has_erased_bytes = true, store.erasures = coalesce(store.erasures, 0) + 1
