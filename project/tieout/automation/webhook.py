"""Posting to the webhook. Its address is a secret, so no error or log line may hold it."""

import logging

import httpx2
from pydantic import JsonValue, SecretStr

from tieout.domain.errors import Failed

TIMEOUT_SECONDS = 8


def post(url: SecretStr, key: str, body: dict[str, JsonValue]) -> None:
    """A redirect is not followed, as the body would be dropped or go to another host."""
    # The client logs the address of each request at the level INFO.
    logging.getLogger("httpx2").setLevel(logging.WARNING)
    address, headers = url.get_secret_value().strip(), {"Idempotency-Key": key}
    try:
        with httpx2.stream(
            "POST", address, json=body, headers=headers, timeout=TIMEOUT_SECONDS
        ) as reply:
            problem = None if reply.is_success else f"answered with status {reply.status_code}"
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        problem = f"could not be reached ({type(error).__name__})"
    if problem:
        raise Failed(f"The webhook {problem}. Check TIEOUT_WEBHOOK_URL.")
