// How many associations there are of each tier, and how often recall has shown them.
WITH null AS only_space
MATCH (source)-[edge:RELATED]->()
WHERE only_space IS NULL OR source.space = only_space
RETURN source.space AS space, edge.tier AS tier, count(CASE edge.state WHEN 'active' THEN 1 END) AS active,
       count(CASE edge.state WHEN 'invalidated' THEN 1 END) AS invalidated,
       count(edge.last_shown_at) AS ever_shown,
       sum(coalesce(edge.times_shown, 0)) AS times_shown
ORDER BY space, tier
