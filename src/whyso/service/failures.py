"""Every failure leaves the service in one shape: {"error": {code, message, remedy}}."""

import json
import logging

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from whyso.model.errors import InvalidInputError, NotFoundError, WhysoError, describe_problems

log = logging.getLogger(__name__)

HANDLED = (WhysoError, RequestValidationError, HTTPException, Exception)


class Failure(BaseModel):
    code: str
    message: str
    remedy: str | None


class FailureReply(BaseModel):
    error: Failure


def as_whyso_error(error: Exception) -> WhysoError:
    if isinstance(error, WhysoError):
        return error
    if isinstance(error, RequestValidationError):
        return InvalidInputError(describe_problems(error.errors()))
    if isinstance(error, HTTPException):
        kind = NotFoundError if error.status_code == NotFoundError.http_status else InvalidInputError
        return kind(f"{error.detail}.", "/openapi.json describes the routes.")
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
