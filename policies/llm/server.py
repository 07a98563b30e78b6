"""One request through the OpenAI SDK, and what its failure means. Only this module sees the key."""

import os
import re
from typing import Any

import openai

from swarmworld_env.errors import Halted, InputError
from swarmworld_env.policies.llm.answers import TYPICAL_BYTES_PER_TOKEN, Answer, Usage
from swarmworld_env.policies.llm.dialogue import Prompt, quote
from swarmworld_env.policies.llm.options import LLMOptions

_NO_CREDIT = re.compile(r"insufficient_quota|billing_.*|credit_balance_exhausted|.*_spend_limit_exceeded")
_MENDS = {
    "context": "give the server a longer context, or lower recall_chars or max_output_tokens",
    "temperature": 'leave temperature out, or set reasoning_effort to "none"',
    "max_completion_tokens": "set token_parameter to the name that this server takes",
    "prompt_cache": "turn cache_breakpoint off",
    "schema": "this policy needs a server and a model that take strict JSON schemas",
}
_LEAST_SECRET = 8  # shorter keys are placeholders, such as "EMPTY", which an answer may hold by chance


class Outage(Exception):
    """A failure that may pass."""

    def __init__(self, cause: str, retry_after: float = 0.0, unreachable: bool = False) -> None:
        super().__init__(cause)
        self.retry_after, self.unreachable = retry_after, unreachable


class TimedOut(Outage):
    """The one outage that may have been paid for."""


class Server:
    def __init__(self, options: LLMOptions) -> None:
        self._variable = options.api_key_env
        self._key = os.environ.get(self._variable, "").strip()
        url = options.base_url or os.environ.get("OPENAI_BASE_URL") or None
        if not self._key and (not url or self._variable != "OPENAI_API_KEY"):
            raise InputError(
                f"{self._variable} is not set; put the key there, or name a server that needs none"
            )
        if not re.fullmatch(r"[!-~]*", self._key):
            raise InputError(f"{self._variable} holds a space or a character that no key has; set it again")
        # The SDK's own retries would also repeat a call that has no credit.
        self._client = openai.OpenAI(
            api_key=self._key or "none", base_url=url, timeout=options.timeout, max_retries=0
        )
        self.address = self._hide(str(self._client.base_url.copy_with(userinfo=b"", query=None)))
        self._parameters = _parameters(options, hosted=not url)

    def complete(self, prompt: Prompt) -> Answer:
        """Raises Outage, or Halted for a failure that will not pass."""
        parameters: dict[str, Any] = dict(self._parameters)
        stable: Any = prompt.stable
        if "prompt_cache_options" in parameters:
            stable = [{"type": "text", "text": stable, "prompt_cache_breakpoint": {"mode": "explicit"}}]
        wire = {"name": "decision", "strict": True, "schema": prompt.schema}
        try:
            completion = self._client.chat.completions.create(
                model=parameters.pop("model"),
                messages=[
                    {"role": "system", "content": stable},
                    {"role": "user", "content": prompt.changing},
                ],
                extra_body=parameters | {"response_format": {"type": "json_schema", "json_schema": wire}},
            )
            return self._answer(completion, prompt)
        except openai.APIStatusError as error:
            failure = self._judge(error)
        except openai.APITimeoutError:
            failure = TimedOut("no answer came within the timeout")
        except openai.APIConnectionError:
            failure = Outage("the connection failed", unreachable=True)
        except (openai.APIError, ValueError, TypeError, AttributeError, LookupError):
            # The SDK does not validate a 200's body, so a proxy's page or an empty object shows up here.
            failure = Outage("the reply was no chat completion")
        raise failure  # outside the handlers, so that it keeps no link to a request with the key in it

    def _answer(self, completion: Any, prompt: Prompt) -> Answer:
        choice, used = completion.choices[0], completion.usage
        if choice.finish_reason in ("error", "abort"):
            raise Outage("the server gave up part of the way through")
        text = self._hide(_text_of(choice.message.content))
        if used is None or not used.prompt_tokens:
            sizes = (round(size / TYPICAL_BYTES_PER_TOKEN) for size in (prompt.bytes, len(text)))
            usage = Usage(1, *sizes)._replace(unmetered_calls=1)
        else:
            details = used.prompt_tokens_details
            cache = (details.cached_tokens, details.cache_write_tokens) if details else ()
            usage = Usage(1, *(int(n or 0) for n in (used.prompt_tokens, used.completion_tokens, *cache)))
        refusal = self._hide(choice.message.refusal or "") or None
        return Answer(text, choice.finish_reason, refusal, usage, self._parameters, completion.model)

    def _judge(self, error: openai.APIStatusError) -> Exception:
        status = error.status_code
        if status == 401:  # its text may repeat part of the key
            cause = "refused the key (401); check" if self._key else "wants a key (401); put it in"
            return Halted(f"{self.address} {cause} {self._variable}")
        said = str(
            error.body.get("message", error.body) if isinstance(error.body, dict) else error.body or ""
        )
        cause = f"it answered {status} {quote(self._hide(said)[:400])}"
        if any(_NO_CREDIT.fullmatch(str(name)) for name in (error.type, error.code)):
            return Halted(f"{self.address} has no credit left for this key: {cause}; add credit")
        if status in (408, 409, 429) or status >= 500:
            wait = error.response.headers.get("retry-after", "")
            return Outage(cause, float(wait) if re.fullmatch(r"\d+(\.\d+)?", wait) else 0.0)
        mend = next((mend for word, mend in _MENDS.items() if word in said), "check the options and the key")
        if status == 404:
            mend = "check the model's name, and the base URL, which usually ends in /v1"
        return Halted(f"{self.address} refused the request: {cause}; {mend}")

    def _hide(self, text: str) -> str:
        text = text.encode(errors="replace").decode()  # JSON can carry half a surrogate pair; files cannot
        return text.replace(self._key, "[key]") if len(self._key) >= _LEAST_SECRET else text

    def close(self) -> None:
        self._client.close()


def _text_of(content: Any) -> str:
    """Some servers send a list of parts, with the model's reasoning among them."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part["type"] == "text")
    return content or ""


def _parameters(options: LLMOptions, hosted: bool) -> dict[str, Any]:
    """Every field of a request but its messages and schema."""
    gpt = re.match(r"gpt-(\d)(?:\.(\d+))?(?!\d)", options.model)
    openais = hosted or gpt or re.match(r"o\d", options.model)
    length = options.token_parameter or ("max_completion_tokens" if openais else "max_tokens")
    marks = options.cache_breakpoint
    if marks is None:
        marks = gpt is not None and (int(gpt[1]), int(gpt[2] or 0)) >= (5, 6)
    parameters = {
        "model": options.model,
        length: options.max_output_tokens,
        "temperature": options.temperature,
        "reasoning_effort": options.reasoning_effort,
        # Left implicit, the cache would also store each changing part, at the higher price of a write.
        "prompt_cache_options": {"mode": "explicit"} if marks else None,
    }
    return {name: value for name, value in parameters.items() if value is not None} | options.extra_body
