"""Reading and planting edges by the texts at their ends."""


def edges(cypher, space, tier=None):
    rows = cypher(
        "MATCH (a {space: $space})-[edge:RELATED]->(b) WHERE $tier IS NULL OR edge.tier = $tier "
        "RETURN a.text AS source, b.text AS target, properties(edge) AS edge",
        space=space,
        tier=tier,
    )
    return {(row["source"], row["target"], row["edge"]["tier"]): row["edge"] for row in rows}


def plant(cypher, space, anchor, weights):
    """Replace a space's associations with a model's, from the anchor to each of these memories."""
    cypher(
        "MATCH (anchor:Memory {space: $space, text: $anchor}) "
        "CALL () { MATCH ({space: $space})-[edge:RELATED]->() DELETE edge } "
        "MATCH (target:Memory {space: $space}) WHERE $weights[target.text] IS NOT NULL "
        "CREATE (anchor)-[:RELATED {space: $space, tier: 'model', state: 'active', weight: $weights[target.text], "
        "birth_weight: $weights[target.text], created_at: anchor.recorded_at, idle_since: anchor.recorded_at}]"
        "->(target)",
        space=space,
        anchor=anchor,
        weights=weights,
    )


def weights(cypher, space):
    return {target: edge["weight"] for (_, target, _), edge in edges(cypher, space, "model").items()}


def apart(*texts):
    """Messages that share no session."""
    return [{"text": text, "session": text} for text in texts]


def shape(cypher, space):
    """All that reflection may change in a space, without its ids and times."""
    facts = "MATCH (f:Fact {space: $space}) RETURN f.text, f.status, f.standing, f.trust, f.steps, size(f.claims)"
    links = (
        "MATCH (a {space: $space})-[e:RELATED|CONTRADICTS|SUPERSEDES|EVIDENCED_BY]->(b) "
        "WHERE e.tier IS NULL OR e.tier = 'update' OR e.last_shown_at IS NOT NULL "
        "RETURN a.text, b.text, type(e), e.tier, e.state, e.weight"
    )
    return sorted(str(list(row.values())) for query in (facts, links) for row in cypher(query, space=space))
