// The server has acknowledged these.
MATCH (copy:Copy) WHERE copy.id IN $ids AND copy.state = 'sending'
SET copy.state = 'sent'
