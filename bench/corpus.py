"""A history of any length: LoCoMo's own messages, then new ones made of sentences from LoCoMo and BEAM."""

import random
import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from bench.datasets import Conversation

_SESSION = 20


def sentences_of(conversations: Sequence[Conversation]) -> list[str]:
    texts = (message["text"] for each in conversations for message in each.messages)
    return sorted({s for text in texts for s in re.findall(r"(?:^|(?<=[.!?] ))[A-Z][^.!?\n]{20,160}[.!?]", text)})


def history(locomo: Sequence[Conversation], beam: Sequence[Conversation], size: int) -> list[dict[str, Any]]:
    real = [m | {key: f"{c.name}/{m[key]}" for key in ("id", "session")} for c in locomo for m in c.messages]
    speakers = sorted({message["speaker"] for message in real})
    sentences, chance, made = sentences_of((*locomo, *beam)), random.Random(7), []
    for number in range(size - len(real)):
        if number % _SESSION == 0:
            pair = chance.sample(speakers, 2)
        session = number // _SESSION
        at = datetime(2021, 1, 1, tzinfo=UTC) + timedelta(hours=6 * session, minutes=number % _SESSION)
        said = {"speaker": pair[number % 2], "text": " ".join(chance.sample(sentences, 2)), "at": at.isoformat()}
        made.append(said | {"id": str(number), "session": str(session)})
    return (real + made)[:size]
