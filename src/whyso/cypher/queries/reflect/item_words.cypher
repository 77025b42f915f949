// Part of a statement: each `item` with its words, and with those of the user that it rests on.
RETURN item.id AS id, item.text AS text, CASE
  WHEN item:Fact THEN [(item)-[span:EVIDENCED_BY]->(:Memory {role: 'user'}) WHERE item.authority = 'user' | span.quote]
  WHEN item.role = 'user' AND item.derived IS NULL THEN [item.text]
  ELSE [] END AS users_words,
  item:Fact AND item.authority = 'user' AND item.subject = 'User' AS is_of_the_user
