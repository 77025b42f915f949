// The user has spoken of these loops.
MATCH (loop:Thought) WHERE loop.id IN $ids
SET loop.is_answered = true
