// The receipts whose id starts like this.
MATCH (receipt:Receipt) WHERE receipt.id STARTS WITH $prefix AND receipt.space = $space
RETURN receipt {.id, .reason, .about, .trail, .before, .is_undone} AS receipt LIMIT 2
