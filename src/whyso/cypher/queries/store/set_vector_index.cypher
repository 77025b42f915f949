// Record which vector index the embedding marks refer to.
MATCH (store:WhysoStore)
SET store.vector_index = $vector_index
