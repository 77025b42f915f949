// A line may hold the words of items that it does not cite, so an erasure takes the wording of all that was told.
CALL () {
  MATCH (store:WhysoStore) SET store.erased_at = datetime($now)
}
MATCH (recall:Recall {space: $space}) WHERE recall.state IS NOT NULL AND size(recall.told_ids) > 0
// include told/without_words
