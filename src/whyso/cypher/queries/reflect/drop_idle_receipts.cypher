// A job that runs every few minutes would otherwise leave 100,000 receipts a year that record no change.
MATCH (receipt:Receipt {by: $by})
WHERE receipt.at < datetime($cutoff) AND receipt.reason IN ['nothing_to_do', 'no_model']
DELETE receipt
