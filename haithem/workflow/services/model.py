"""A language model behind the `openai` client. Replies come back raw, with no key in them."""

import os
from functools import cached_property
from typing import Any

import openai
from pydantic_core import from_json

from haithem.workflow.services.errors import ServiceError
from haithem.workflow.services.settings import ServiceSettings, credentials

SERVICE = "the model"
# Local servers are given placeholders such as "none", which are also words of an honest reply.
SHORTEST_SECRET = 8

_REMEDIES = {
    400: "Check the settings `api`, `reasoning_effort`, `reply_tokens` and `hosted_search`.",
    403: "Check that the key may use this model.",
    404: "Check --model and OPENAI_BASE_URL. A local server may need the setting `api: chat`.",
    429: "Check the account's quota.",
}
# A request refused for these reasons is at fault by itself: other leaves may still succeed.
_OWN_FAULT = {
    "context_length_exceeded",
    "exceed_context_size_error",
    "invalid_prompt",
    "content_filter",
}


class Model:
    """Sends requests in the chosen API style. Nothing is contacted before the first."""

    def __init__(self, settings: ServiceSettings) -> None:
        self._settings = settings

    @cached_property
    def _client(self) -> openai.OpenAI:
        url, key = credentials()
        timeout = openai.Timeout(self._settings.timeout, connect=10.0)
        return openai.OpenAI(
            base_url=url, api_key=key, timeout=timeout, max_retries=self._settings.retries
        )

    def send(self, request: dict[str, Any]) -> Any:
        """Return the JSON of the reply, unvalidated, so that it can be recorded as it came."""
        client = self._client
        api = client.responses if self._settings.api == "responses" else client.chat.completions
        try:
            text = api.with_raw_response.create(**request).text
        except openai.APIStatusError as error:
            raise _refused(error) from None
        except openai.APITimeoutError:
            message = f"did not answer within {self._settings.timeout:g} s (the setting `timeout`)"
            raise ServiceError(SERVICE, message) from None
        except openai.APIConnectionError:
            message = "could not be reached, or broke off. Check OPENAI_BASE_URL and the network."
            raise ServiceError(SERVICE, message, fatal=True) from None
        try:
            return from_json(_without_secrets(text, SHORTEST_SECRET), allow_inf_nan=False)
        except ValueError:
            message = "sent a page that is not JSON. Check OPENAI_BASE_URL; most end in /v1."
            raise ServiceError(SERVICE, message, fatal=True) from None


def _refused(error: openai.APIStatusError) -> ServiceError:
    status = error.status_code
    if status == 401:  # the server's own words quote part of the key
        return ServiceError(SERVICE, "refused the key (401). Check OPENAI_API_KEY.", fatal=True)
    reasons = {str(error.code), str(error.type)}
    passing = status >= 500 or status in (408, 409, 413, 429) or bool(reasons & _OWN_FAULT)
    fatal = not passing or "insufficient_quota" in reasons
    said = error.body.get("message", "") if isinstance(error.body, dict) else ""
    words = " ".join(_without_secrets(str(said), 1).split())[:300]
    message = f"answered with status {status}" + (f": {words!r}" if words else "")
    if fatal:
        message += f". {_REMEDIES.get(status, _REMEDIES[400])}"
    return ServiceError(SERVICE, message, fatal=fatal)


def _without_secrets(text: str, shortest: int) -> str:
    """Blank whatever the client sends to prove who is asking, should a server repeat it."""
    headers = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
    secrets = [os.environ.get("OPENAI_API_KEY", ""), *(line.partition(":")[2] for line in headers)]
    for secret in (secret.strip().removeprefix("Bearer ") for secret in secrets):
        if len(secret) >= shortest:
            text = text.replace(secret, "[key]").replace(secret.replace("/", r"\/"), "[key]")
    return text
