// A row if the item is retracted, with the latest standing decision that did it. The first release's have no trail.
MATCH (:Memory|Fact {id: $id, status: 'retracted'})
RETURN head(COLLECT {
  MATCH (receipt:Receipt)
  WHERE receipt.by IN ['owner', 'agent'] AND receipt.reason IN ['forget', 'reject', 'undo', 'take_back']
    AND receipt.at IS NOT NULL AND receipt.space = $space AND NOT coalesce(receipt.is_undone, false)
    AND coalesce(
      any(step IN receipt.trail WHERE step ENDS WITH '"' + $id + '"]' OR step = '["' + $id + '", "is_retracted", false, true]'),
      receipt.reason = 'forget' AND receipt.about[0] = $id)
  RETURN receipt {.id, .reason, .about, .trail} ORDER BY receipt.at DESC LIMIT 1
}) AS receipt
