// List these memories in the owner's review.
MATCH (memory:Memory) WHERE memory.id IN $ids
SET memory.holds_secret = true
