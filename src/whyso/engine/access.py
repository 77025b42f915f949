"""Who may do what. Each method of the engine is `@for_any_token`, `@across_spaces` or `@for_the_owner`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any, Self, TypeVar, cast

from whyso.beliefs.decisions import Decisions
from whyso.beliefs.facts import Facts
from whyso.engine.parts import Parts
from whyso.finetuning.register import Register
from whyso.hosts.off_the_record import OffTheRecord
from whyso.ingest.remember import Remembering
from whyso.model.errors import PermissionDeniedError
from whyso.model.tokens import Bearer

Operation = TypeVar("Operation", bound=Callable[..., Any])


@dataclass(frozen=True)
class MethodGroup:
    """What the engine's methods have to work with: the parts, and who is calling."""

    parts: Parts
    bearer: Bearer

    def as_an_agent(self) -> Self:
        return replace(self, bearer=replace(self.bearer, caller="agent"))

    def permit(self, operation: Callable[..., Any], space: object) -> None:
        is_in_reach = hasattr(operation, "is_across_spaces") or (isinstance(space, str) and self.bearer.may_use(space))
        if self.bearer.is_limited and not is_in_reach:
            raise PermissionDeniedError(
                "This token is for other spaces.", "Name one of its own as `space`, or with --space."
            )
        if is_the_owners(operation) and self.bearer.caller != "owner":
            raise PermissionDeniedError("Only the owner may do this.", "Use the owner's token.")

    def is_off_the_record(self, project: str | None = None) -> bool:
        """A pause stops what agents store. The spool goes by the time of each of its entries."""
        is_an_agent_now = self.bearer.caller == "agent" and not self.bearer.is_late
        return is_an_agent_now and OffTheRecord(self.parts.home.path).covers(project=project)

    def require_the_record(self, project: str | None = None) -> None:
        if self.is_off_the_record(project):
            raise PermissionDeniedError("The user has gone off the record, so nothing was stored.")

    def _register(self, space: str) -> Register:
        return Register(self.parts.graph, space, self.parts.settings, self.parts.home.models)

    def _facts(self, space: str) -> Facts:
        return Facts(self.parts.graph, space)

    def _remembering(self) -> Remembering:
        return Remembering(self.parts.graph, self.parts.capture, self.parts.settings.zone, self.bearer.caller)

    def _decisions(self, space: str) -> Decisions:
        return Decisions(self.parts.graph, space, self.bearer.caller, self.parts.profiles.refresh)


def for_any_token(method: Operation) -> Operation:
    """Within the token's spaces. The check comes first, also where the method is a generator."""

    @wraps(method)
    def checked(engine: MethodGroup, *request: Any) -> Any:
        engine.permit(checked, getattr(request[0], "space", None) if request else None)
        return method(engine, *request)

    return cast(Operation, checked)


def for_the_owner(method: Operation) -> Operation:
    checked = for_any_token(method)
    vars(checked)["is_the_owners"] = True
    return checked


def across_spaces(method: Operation) -> Operation:
    """For any token. The method itself keeps to the token's spaces."""
    checked = for_any_token(method)
    vars(checked)["is_across_spaces"] = True
    return checked


def is_the_owners(operation: Callable[..., Any]) -> bool:
    return hasattr(operation, "is_the_owners")
