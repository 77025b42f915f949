"""A store as an earlier release left it, from that release's archive."""

import gzip
import json

from whyso.backup.archive import decoded


def write_as_released(graph, archive):
    """Node for node, with nothing mended."""
    for record in map(json.loads, gzip.decompress(archive.read_bytes()).splitlines()[1:-1]):
        record["properties"] = {name: decoded(value) for name, value in record["properties"].items()}
        if "node" in record:
            graph.run_statement("CREATE (n:$($node)) SET n = $properties", record)
        else:
            graph.run_statement(
                "MATCH (a {id: $from}), (b {id: $to}) CREATE (a)-[e:$($edge)]->(b) SET e = $properties", record
            )
