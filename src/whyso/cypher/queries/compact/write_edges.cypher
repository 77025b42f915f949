// Copy relationships between copied nodes.
UNWIND $rows AS row
MATCH (source) WHERE elementId(source) = row.source
MATCH (target) WHERE elementId(target) = row.target
CREATE (source)-[edge:$(row.type)]->(target)
SET edge = row.properties
