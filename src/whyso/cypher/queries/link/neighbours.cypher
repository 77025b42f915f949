// What each memory might be associated with: just before it in its session, close in time, or close in wording.
UNWIND $memories AS wanted
MATCH (memory:Memory {id: wanted.id})
RETURN wanted.id AS id,
  COLLECT {
    MATCH (other:Memory)
    WHERE other.session_id = memory.session_id AND other.position < memory.position
    WITH other ORDER BY other.session_id DESC, other.position DESC LIMIT 6
    WHERE NOT other.small_talk
    RETURN other.id
  } AS same_session,
  COLLECT {
    MATCH (other:Memory)
    WHERE other.space = memory.space AND memory.at - duration({seconds: $window}) <= other.at <= memory.at
    WITH other ORDER BY other.space DESC, other.at DESC LIMIT 12
    WHERE other.session_id <> memory.session_id AND NOT other.small_talk
    RETURN other.id
  } AS same_time,
  COLLECT {
    CALL db.index.fulltext.queryNodes('whyso_terms', wanted.search, {limit: 5}) YIELD node AS other
    WHERE other:Memory AND other <> memory AND NOT other.small_talk
    RETURN [other.id, other.terms]
  } AS same_words
