// After an erasure, since these name items and conversations.
MATCH (shadow:Shadow {space: $space})
DELETE shadow
