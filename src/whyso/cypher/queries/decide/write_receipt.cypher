// Record a decision: ids and codes only.
CREATE (receipt:Receipt {id: $id, space: $space, at: datetime($now), by: $by, reason: $reason, about: $about})
SET receipt += $details
