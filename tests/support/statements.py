"""The rules and the belief logic, without a store."""

from datetime import UTC, datetime, timedelta

from whyso.beliefs.claims import Source
from whyso.ingest.extract import claims_by_rule
from whyso.rules.beliefs import settle


def source(text, number=0, role="user", speaker=None, at=None):
    at = at or datetime(2026, 1, 10, 12, tzinfo=UTC) + timedelta(days=150 * number)
    return Source(f"m_{number}", "space", text, role, speaker, "chat", f"s_{number}", "0", at)


def beliefs_from(*sources):
    sources = [each if isinstance(each, Source) else source(each, number) for number, each in enumerate(sources)]
    return settle(claim for each in sources for claim in claims_by_rule(each))


def statuses(*sources):
    return {belief.wording.text: belief.status for belief in beliefs_from(*sources)}
