"""What an error from the Messages API means for the run."""

from typing import TYPE_CHECKING

from engine.errors import RunPaused
from engine.models.attempts import refusal
from engine.models.base import ModelFailed
from engine.settings.keys import without_key
from engine.settings.models import ModelName

if TYPE_CHECKING:
    from anthropic import APIStatusError

STATUS_IN_STREAM = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}
# Signs in an error's code or, where it has none, in its wording.
SPENT = ("spend_limit", "credit balance", "usage limits")
CLOSED = ("on_hold", "has been disabled", "retention", "inference_geo", "region", "cmek_")
SCHEMA_REFUSED = ("grammar", "schema")


class SchemaRefused(ModelFailed):
    """The server turned down a schema that it finds too complex to compile."""


def explain(error: "APIStatusError", model: ModelName, key: str | None) -> Exception:
    status = STATUS_IN_STREAM.get(error.type or "", 500) if error.status_code == 200 else error.status_code
    message = without_key(str(error.api_message or ""), key)
    said = f"{error.error_code} {message}".lower()
    if any(sign in said for sign in SPENT):
        status = 402
    elif status == 400 and any(sign in said for sign in SCHEMA_REFUSED):
        return SchemaRefused(f"the request was refused (400: {message})")
    elif status in (400, 403) and any(sign in said for sign in CLOSED):
        return RunPaused(f"{model.text} is closed to this account ({message}). Mend that, or choose another --model.")
    return refusal(model, status, message, error.response.headers)
