// The receipts that name the claims which their decisions touched.
MATCH (receipt:Receipt {space: $space}) WHERE receipt.trail IS NOT NULL
RETURN receipt {.id, .about, .trail} AS receipt
