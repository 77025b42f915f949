"""Every failure leaves the service in one shape: {"error": {code, message, remedy}}."""

import json
import logging

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from whyso.hosts.off_the_record import DamagedPausesError
from whyso.model.errors import (
    InvalidInputError,
    NotFoundError,
    PermissionDeniedError,
    SetupError,
    UnavailableError,
    WhysoError,
    describe_problems,
)

log = logging.getLogger(__name__)

HANDLED = (WhysoError, RequestValidationError, HTTPException, Exception)

_SEE_THE_ROUTES = "/openapi.json describes the routes."
_BY_STATUS: dict[int, tuple[type[WhysoError], str | None]] = {
    403: (PermissionDeniedError, None),
    404: (NotFoundError, _SEE_THE_ROUTES),
    408: (UnavailableError, "Send it again."),
    413: (InvalidInputError, "Send it in parts."),
    429: (UnavailableError, "Try again after Retry-After."),
    503: (UnavailableError, "Try again after Retry-After."),
}


class Failure(BaseModel):
    code: str
    message: str
    remedy: str | None


class FailureReply(BaseModel):
    error: Failure


def as_whyso_error(error: Exception) -> WhysoError:
    if isinstance(error, WhysoError):
        return error
    if isinstance(error, DamagedPausesError):
        return SetupError(f"{error}.")
    if isinstance(error, RequestValidationError):
        if broken := next((each for each in error.errors() if each["type"] == "json_invalid"), None):
            return InvalidInputError(
                f"The body is not JSON, at character {broken['loc'][-1]}: {broken['ctx']['error']}."
            )
        return InvalidInputError(describe_problems(error.errors()))
    if isinstance(error, HTTPException):
        kind, remedy = _BY_STATUS.get(error.status_code, (InvalidInputError, _SEE_THE_ROUTES))
        return kind(f"{error.detail}.", remedy)
    log.error("Unexpected failure", exc_info=error)
    return WhysoError(
        f"whyso failed unexpectedly ({type(error).__name__}).",
        "The details are in logs/service.log in the data folder.",
    )


async def reply_with_failure(_: Request, error: Exception) -> Response:
    failure = as_whyso_error(error)
    status = error.status_code if isinstance(error, HTTPException) else failure.http_status
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else getattr(error, "headers", None)
    return Response(json.dumps({"error": failure.to_json()}), status, headers, media_type="application/json")
