// What became of the edges that recall met, day by day.
WITH null AS only_space
MATCH (day:LedgerDay)
WHERE only_space IS NULL OR day.space = only_space
RETURN day.space AS space, day.day AS day, coalesce(day.shown, 0) AS shown, coalesce(day.over_budget, 0) AS over_budget,
       coalesce(day.not_selected, 0) AS not_selected, coalesce(day.target_inactive, 0) AS target_inactive,
       coalesce(day.below_floor, 0) AS below_floor
ORDER BY space, day DESC
