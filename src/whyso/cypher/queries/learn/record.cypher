// What agents were given. Those in the state 'asked' are judged once a reply has followed; of the rest, few are kept.
CALL () {
  MATCH (store:WhysoStore)
  UNWIND $recalls AS new
  MERGE (recall:Recall {id: new.id})
  ON CREATE SET recall += new, recall.space = $space, recall.at = datetime(new.at), recall.began = null
  WITH recall WHERE store.erased_at >= datetime(new.began)
  // include told/without_words
}
MATCH (recall:Recall {space: $space, state: 'given'})
WITH recall ORDER BY recall.at DESC SKIP $most_given
DELETE recall
