// The copy that this server acknowledged last.
MATCH (copy:Copy {space: $space, url: $url, state: 'sent'})
RETURN copy.id AS id, copy.bank AS bank ORDER BY copy.sent_at DESC LIMIT 1
