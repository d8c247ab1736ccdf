"""Requests cards from a language model, through the `openai` client. A reply is untrusted data."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal
from urllib.parse import urlsplit

import msgspec

from flashgen.core.cache import read_entry, write_entry
from flashgen.core.errors import FlashgenError
from flashgen.core.hashing import compute_digest
from flashgen.core.network import is_loopback

Message = dict[str, str]
_MAX_RETRY_COUNT = 3  # the client's own retries of timeouts, 429 and 5xx, with backoff
_MAX_ERROR_LENGTH = 200


class ProposedCard(msgspec.Struct, forbid_unknown_fields=True):
    draft: int
    kind: Literal["reworded", "why"]
    question: str
    answer: str


class Reply(msgspec.Struct, forbid_unknown_fields=True):
    cards: list[ProposedCard]


class UnusableReplyError(Exception):
    """The server answered this request, but not with cards. Other requests may succeed."""


class ModelClient:
    def __init__(self, name: str, timeout_seconds: float) -> None:
        try:
            import openai
        except ImportError as error:
            raise FlashgenError("--model needs an extra: pip install '.[model]'") from error
        if not (os.getenv("OPENAI_BASE_URL") or os.getenv("OPENAI_API_KEY")):
            raise FlashgenError(
                "--model needs a server. Set OPENAI_BASE_URL to a local one, as in "
                "http://127.0.0.1:8080/v1, or OPENAI_API_KEY for a hosted one"
            )
        self._name = name
        # A proxy from the environment would take the notes for a local server off the machine.
        is_local = is_loopback(_parse_host(os.getenv("OPENAI_BASE_URL")))
        self._client = openai.OpenAI(
            api_key=os.getenv("OPENAI_API_KEY") or "unused",  # a local server needs no key
            timeout=timeout_seconds,
            max_retries=_MAX_RETRY_COUNT,
            http_client=openai.DefaultHttpxClient(trust_env=not is_local, follow_redirects=False),
        )
        self.host = self._client.base_url.host

    def request_cards(self, messages: Sequence[Message]) -> Reply:
        """A valid reply is cached, so that an interrupted run resumes without repeating it."""
        name = compute_digest("reply", str(self._client.base_url), self._name, repr(messages))
        reply = read_entry(name, "", Reply)
        if reply is None:
            try:
                reply = self._send_request(messages)
            except UnusableReplyError:
                reply = self._send_request(messages)
            write_entry(name, "", reply)
        return reply

    def _send_request(self, messages: Any) -> Reply:
        import openai

        definitions = msgspec.json.schema(Reply)["$defs"]
        schema = definitions.pop("Reply") | {"$defs": definitions}
        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=self._name,
                messages=messages,
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "cards", "strict": True, "schema": schema},
                },
            )
        except openai.BadRequestError as error:
            raise UnusableReplyError(str(error)[:_MAX_ERROR_LENGTH]) from error
        except openai.APIError as error:
            raise FlashgenError(f"{self.host}: {str(error)[:_MAX_ERROR_LENGTH]}") from error
        try:
            # The client does not validate a response's shape.
            [choice] = msgspec.json.decode(response.content, type=_Completion).choices
            return msgspec.json.decode(choice.message.content, type=Reply)
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            raise UnusableReplyError(str(error)[:_MAX_ERROR_LENGTH]) from error


def _parse_host(base_url: str | None) -> str:
    """Return the host of `base_url`, or "" if the client's default applies."""
    with suppress(ValueError):
        url = urlsplit(base_url or "")
        if base_url is None or (url.scheme in ("http", "https") and url.hostname and url.port != 0):
            return url.hostname or ""
    raise FlashgenError("OPENAI_BASE_URL must be an address such as http://127.0.0.1:8080/v1")


class _AssistantMessage(msgspec.Struct):
    content: str


class _Choice(msgspec.Struct):
    message: _AssistantMessage


class _Completion(msgspec.Struct):
    choices: list[_Choice]
