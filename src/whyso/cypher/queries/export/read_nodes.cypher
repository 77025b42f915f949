// Every node of a space, but for its Space, and for the marks that only concern this store's vectors.
// include export/linked_nodes
RETURN label, properties(node) AS properties
UNION ALL
// include export/other_nodes
WHERE label <> 'Pending' OR NOT (node.stage = 'unembed' OR node.stage IN ['embed', 'compare'] AND coalesce(node.again, false))
RETURN label, properties(node) AS properties
