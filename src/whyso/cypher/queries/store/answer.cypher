// The least that a server can be asked.
RETURN true AS is_there
