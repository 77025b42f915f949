// Note that a decision has been undone, or stands again.
MATCH (receipt:Receipt {id: $id})
SET receipt.is_undone = $is_undone
