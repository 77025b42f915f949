// A row if any conflict in the space is waiting to become active.
MATCH ()-[:CONTRADICTS {space: $space, state: 'candidate'}]->()
RETURN true AS waiting LIMIT 1
