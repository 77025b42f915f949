// Those of these copies that still stand.
MATCH (copy:Copy) WHERE copy.id IN $ids AND copy.space = $space AND
  // include hindsight/is_wanted
RETURN copy.id AS id
