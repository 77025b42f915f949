// Take a forgetting back, and return the slots to settle. An early receipt does not list its claims.
MATCH (receipt:Receipt {id: $receipt})
CALL () {
  MATCH (memory:Memory {id: $id, status: 'retracted'})
  SET memory.status = CASE WHEN memory.replaced_at IS NULL THEN 'active' ELSE 'superseded' END, memory.retired_at = null
}
MATCH (claim:Claim {space: receipt.space})
WHERE coalesce(claim.id IN receipt.retracted, $id IN [claim.retracted_as, claim.memory])
SET claim.retracted_as = null
RETURN DISTINCT claim.slot AS slot
