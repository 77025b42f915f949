// Each receipt, by its present id, without the traces of what was erased.
UNWIND $receipts AS each
MATCH (receipt:Receipt {id: each[0]})
SET receipt += each[1]
