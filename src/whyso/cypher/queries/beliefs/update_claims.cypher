// Change the bookkeeping of claims, or the owner's marks on them.
UNWIND $changes AS change
MATCH (claim:Claim {id: change.id})
SET claim += change
