"""How a later statement bears on an earlier one: the noticer, trained further on that alone."""

from dataclasses import dataclass
from pathlib import Path

from whyso.noticer.encoder import Trained, softmax

_AROUND_THE_EARLIER, _AROUND_THE_LATER = (40, 25), (60, 35)  # characters before and after


@dataclass(frozen=True)
class Said:
    """A statement in its message. The word that tells of a change is often just outside it: "new rota, …"."""

    before: str
    statement: str
    after: str

    def excerpt(self, most_before: int, most_after: int) -> str:
        """Of whole words."""
        before = self.before if len(self.before) <= most_before else self.before[-most_before:].partition(" ")[2]
        after = self.after if len(self.after) <= most_after else self.after[:most_after].rpartition(" ")[0]
        return f"{before}[{self.statement}]{after}"


def as_read(earlier: Said, later: Said) -> tuple[str, str]:
    """Training gives the model the same."""
    return earlier.excerpt(*_AROUND_THE_EARLIER), later.excerpt(*_AROUND_THE_LATER)


class Relations(Trained):
    def __init__(self, base: Path) -> None:
        super().__init__(base, "weights.npz", "relations.npz")

    def between(self, earlier: Said, later: Said) -> dict[str, float]:
        """The chance that the later one is `beside` the earlier, `replaces` it, `repeats` it or `conflicts` with it."""
        states, _ = self._encode(*as_read(earlier, later))
        chances = softmax(self._head("relation", states.mean(0)))
        return dict(zip(self._heads["relations"].tolist(), chances.tolist(), strict=True))
