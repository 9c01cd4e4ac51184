"""Where the services are and how they are asked. Times are in seconds."""

import os
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from haithem.experiments.experiment import in_any_case
from haithem.files.errors import InputError
from haithem.files.yaml import Entry

OPENAI_URL = "https://api.openai.com/v1"


class Endpoint(Entry):
    """A web service, and how gently it must be asked."""

    url: str
    interval: float = Field(default=1.0, ge=0, le=3600, description="pause between two requests")
    backoff: float = Field(default=5.0, ge=0, le=3600, description="pause after a failed request")
    timeout: float = Field(default=30.0, gt=0, le=3600, description="longest wait for a reply")

    @field_validator("url")
    @classmethod
    def _plain_address(cls, url: str) -> str:
        if not is_web_address(url):
            raise ValueError("not a web address. Write it as https://host/path.")
        if set(url) & set("@?#"):
            raise ValueError("settings are saved with the run. Remove the password or the query.")
        return url.rstrip("/")


class ArxivEndpoint(Endpoint):
    """arXiv's terms of use allow one request in 3 s."""

    url: str = "https://export.arxiv.org"
    interval: float = Field(default=3.0, ge=0, le=3600)


class InspireEndpoint(Endpoint):
    """INSPIRE allows 15 requests in 5 s, and asks for 5 s of quiet after refusing one."""

    url: str = "https://inspirehep.net/api"
    interval: float = Field(default=0.4, ge=0, le=3600)


class ServiceSettings(Entry):
    """The model and the sources that it may consult. The key comes from the environment."""

    model: str | None = Field(default=None, min_length=1, description="none: the analyst runs")
    api: Annotated[Literal["responses", "chat"], in_any_case()] = "responses"
    reasoning_effort: str | None = Field(default=None, description="none: the model's own default")
    reply_tokens: int = Field(default=16_000, ge=16, description="per reply, reasoning included")
    timeout: float = Field(default=600.0, gt=0, le=86_400, description="longest wait for a reply")
    retries: int = Field(default=2, ge=0, le=10, description="after a time-out, 429 or 5xx")
    hosted_search: bool = Field(default=True, description="the Responses API's own web search")
    searxng: Endpoint | None = Field(default=None, description="takes the hosted search's place")
    arxiv: ArxivEndpoint = ArxivEndpoint()
    inspire: InspireEndpoint = InspireEndpoint()

    @property
    def hosts_search(self) -> bool:
        """Whether the model's own server is asked to search the web."""
        return self.hosted_search and self.api == "responses" and self.searxng is None


def credentials() -> tuple[str, str]:
    """Return the server's address and the key, from the environment. A local server needs none."""
    url = os.environ.get("OPENAI_BASE_URL", "").strip()
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    if not url and not key:
        raise InputError(
            "--model needs OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own. Set one, "
            "or leave out --model to run the embedded analyst."
        )
    if url and not is_web_address(url):
        raise InputError("OPENAI_BASE_URL is not a web address. Write it as http://host:port/v1.")
    if not (key.isascii() and key.isprintable()):
        raise InputError("OPENAI_API_KEY holds a character that no key has. Copy it again.")
    return url or OPENAI_URL, key or "none"


def is_web_address(url: str) -> bool:
    """Return whether `url` names a host to be reached by HTTP."""
    try:
        parts = urlsplit(url)
        reachable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return reachable and url.isprintable() and " " not in url
