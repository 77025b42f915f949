// Delete the recalls and needs that hold an erased prompt: by its words, or since its conversation has lost a message.
WITH $sessions + COLLECT { MATCH (memory:Memory) WHERE memory.id IN $ids RETURN DISTINCT memory.session } AS sessions
CALL () {
  MATCH (prompt:Recall {space: $space}) WHERE prompt.state IS NOT NULL RETURN prompt
  UNION ALL
  MATCH (prompt:Need {space: $space}) RETURN prompt
}
WITH prompt WHERE $everything OR prompt.session IN sessions
  OR any(text IN [prompt.text, prompt.session, prompt.project, prompt.agent] WHERE normalize(text, NFKC) =~ $containing)
DETACH DELETE prompt
RETURN count(*) AS deleted
