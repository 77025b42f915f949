// The server has lost this bank, so its copies are sent again.
MATCH (copy:Copy {space: $space, bank: $bank, state: 'sent'})
SET copy.state = 'sending'
