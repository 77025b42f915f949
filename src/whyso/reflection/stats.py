"""The ledger's counts, week by week."""

from collections import Counter
from datetime import date, timedelta

from whyso.graph.connection import Queries
from whyso.model.learning import Stats, Week


def stats_of(graph: Queries, space: str) -> Stats:
    weeks: dict[date, Counter[str]] = {}
    for row in graph.run("learn/days", space=space):
        day = date.fromisoformat(row["day"])
        weeks.setdefault(day - timedelta(day.weekday()), Counter()).update(
            {k: n for k, n in row["counts"].items() if n}
        )
    mondays = (
        (min(weeks) + timedelta(days) for days in range(0, (max(weeks) - min(weeks)).days + 1, 7)) if weeks else ()
    )
    return Stats(weeks=[Week(start=monday, **weeks.get(monday, Counter())) for monday in mondays])
