"""An HTTP client for version 6 of the AnkiConnect API."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import httpx
import msgspec

from flashgen.core.errors import FlashgenError
from flashgen.core.network import is_loopback

KEY_VARIABLE = "FLASHGEN_ANKI_KEY"
_MAX_MULTI_ACTIONS = 100  # the limit of the rewritten add-on
MAX_IDS_PER_WRITE = 1000
_TIMEOUT = httpx.Timeout(600, connect=5)
_MAX_ERROR_LENGTH = 300
_RETRY_ADVICE = "Nothing is lost: run `flashgen sync` again"

Item = TypeVar("Item")


class ActionError(FlashgenError):
    """AnkiConnect received an action and replied with an error."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message)
        self.reason = reason  # AnkiConnect's own words


class Action(NamedTuple):
    name: str
    parameters: dict[str, Any]


class _Reply(msgspec.Struct):
    result: msgspec.Raw
    error: str | None


def make_action(name: str, /, **parameters: Any) -> Action:
    return Action(name, parameters)


def split_batches(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def make_batched_actions(
    name: str, id_parameter: str, ids: Iterable[int], **parameters: Any
) -> list[Action]:
    """Return actions that together have `ids` as their `id_parameter`; none if there are no ids."""
    batches = split_batches([*ids], MAX_IDS_PER_WRITE)
    return [Action(name, {id_parameter: batch, **parameters}) for batch in batches]


class AnkiClient:
    """`key` goes only to `url`: proxy settings are ignored, and redirects are not followed."""

    def __init__(self, url: str, key: str | None = None) -> None:
        self._url, self._key = _parse_url(url), key or None
        self.address = self._url.netloc.decode()
        self._profile: str | None = None
        # The original add-on closes each connection without announcing it.
        self._http = httpx.Client(
            trust_env=False,
            verify=self._url.scheme == "https",  # certificates take 50 ms to load
            follow_redirects=False,
            timeout=_TIMEOUT,
            limits=httpx.Limits(max_keepalive_connections=0),
        )

    def close(self) -> None:
        self._http.close()

    @property
    def is_loopback(self) -> bool:
        return is_loopback(self._url.host)

    def read_profile(self) -> str:
        """Return the name of the open profile. Raise if it differs from the first one returned."""
        profile = self.read_result(make_action("getActiveProfile"), str | None)
        if not profile:
            raise FlashgenError("Anki has no profile open. Open yours, and run this again")
        self._profile = self._profile or profile
        if profile != self._profile:
            raise FlashgenError(
                f"Anki switched to the profile `{profile}` during the sync. "
                f"Open `{self._profile}`. {_RETRY_ADVICE}"
            )
        return str(profile)

    def read_result(self, action: Action, result_type: Any) -> Any:
        """Return the result of `action` as a `result_type`."""
        reply = self._decode_reply(self._post_request(self._encode_action(action)), _Reply)
        if reply.error is not None:
            raise self._make_error(action, reply.error)
        return self._decode_reply(reply.result, result_type)

    def read_all(self, actions: Sequence[Action], result_type: Any) -> list[Any]:
        results = []
        for batch in split_batches(actions, _MAX_MULTI_ACTIONS):
            for action, reply in zip(batch, self._send_batch(batch), strict=True):
                if reply.error is not None:
                    raise self._make_error(action, reply.error)
                results.append(self._decode_reply(reply.result, result_type))
        return results

    def write_all(self, actions: Sequence[Action], batch_size: int = _MAX_MULTI_ACTIONS) -> None:
        """Run `actions` in order. A batch goes on after an error, but no later batch is sent."""
        for batch in split_batches(actions, min(batch_size, _MAX_MULTI_ACTIONS)):
            if error := next(filter(None, self.attempt_writes(batch)), None):
                raise error

    def attempt_writes(self, actions: Sequence[Action]) -> list[ActionError | None]:
        """Run `actions` in order, and return the error of each."""
        errors: list[ActionError | None] = []
        for batch in split_batches(actions, _MAX_MULTI_ACTIONS):
            self.read_profile()
            errors += [
                None if reply.error is None else self._make_error(action, reply.error)
                for action, reply in zip(batch, self._send_batch(batch), strict=True)
            ]
        return errors

    def call_rpc_method(self, method: str) -> Any:
        """Return the result of a JSON-RPC `method`, or None: the original add-on has none."""
        body = {"jsonrpc": "2.0", "id": 1, "method": method}
        headers = {b"Authorization": f"Bearer {self._key}".encode()} if self._key else {}
        try:
            url = self._url.copy_with(path=f"{self._url.path.rstrip('/')}/api/v1")
            return self._http.post(url, json=body, headers=headers).json()["result"]
        except (httpx.HTTPError, ValueError, LookupError, TypeError):
            return None

    def _send_batch(self, actions: Sequence[Action]) -> list[_Reply]:
        multi = make_action("multi", actions=[*map(self._encode_action, actions)])
        replies: list[_Reply] = self.read_result(multi, list[_Reply])
        return replies

    def _encode_action(self, action: Action) -> dict[str, Any]:
        request = {"action": action.name, "version": 6, "params": action.parameters}
        return request | {"key": self._key} if self._key else request

    def _post_request(self, request: dict[str, Any]) -> bytes:
        try:
            response = self._http.post(self._url, json=request)
        except (httpx.ConnectError, httpx.ConnectTimeout):
            raise FlashgenError(
                f"Anki does not answer at {self.address}. Start Anki. If it is running, install "
                "the add-on AnkiConnect (Tools > Add-ons > Get Add-ons, code 2055492159) and "
                "restart it; or name its address with --url"
            ) from None
        except httpx.HTTPError as error:
            raise FlashgenError(
                f"the connection to Anki at {self.address} failed ({type(error).__name__}). "
                f"Check that Anki is running and shows no dialog. {_RETRY_ADVICE}"
            ) from None
        if response.status_code != httpx.codes.OK:
            problem = "a redirect, which is not followed" if response.is_redirect else "an error"
            raise FlashgenError(
                f"{self.address} replied with {problem} (HTTP {response.status_code}). "
                "Check that --url is the address of AnkiConnect"
            )
        return response.content

    def _decode_reply(self, data: bytes | msgspec.Raw, result_type: Any) -> Any:
        try:
            return msgspec.json.decode(data, type=result_type)
        except msgspec.DecodeError:
            raise FlashgenError(
                f"the reply from {self.address} is not in AnkiConnect's format. "
                "Check --url, and update the add-on"
            ) from None

    def _make_error(self, action: Action, reason: str) -> ActionError:
        is_key_error = "api key" in reason.lower()
        reason = reason.replace(self._key, "***") if self._key else reason
        if is_key_error:
            problem = "rejected the key" if self._key else "requires a key"
            message = (
                f"AnkiConnect {problem}. Set {KEY_VARIABLE} to the `apiKey` in Tools > Add-ons > "
                "AnkiConnect > Config, or unset it if that is null"
            )
        elif "unsupported action" in reason.lower():
            message = f"this AnkiConnect lacks the action `{action.name}`. Update it"
        else:
            message = (
                f"Anki refused `{action.name}`: {reason[:_MAX_ERROR_LENGTH].rstrip('.')}. Check "
                f"that your profile is open, and close Anki's editors and browser. {_RETRY_ADVICE}"
            )
        return ActionError(message, reason)


def _parse_url(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text)
        if url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 2**16:
            return url
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise FlashgenError("--url must have the form http://HOST:PORT")
