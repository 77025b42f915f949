// The receipt of an import, which is all that is left of one that added nothing or has been undone.
MATCH (receipt:Receipt {reason: 'import'}) WHERE $import_id IN receipt.about
RETURN receipt.id AS id LIMIT 1
