// This copy of the store never held what was erased.
MATCH (store:WhysoStore)
SET store.has_erased_bytes = false
