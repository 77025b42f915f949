// Which of these decisions have been taken, and how.
MATCH (receipt:Receipt)
WHERE receipt.id IN $ids
RETURN receipt.id AS id, receipt.reason AS reason, coalesce(receipt.is_undone, false) AS is_undone
