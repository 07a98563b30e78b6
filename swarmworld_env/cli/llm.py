"""The flags that `run` and `study` share for `--policy llm`. Each sets the `LLMOptions` field of its name."""

import inspect
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from swarmworld_env.cli.output import print_json, print_table
from swarmworld_env.errors import InputError

if TYPE_CHECKING:
    from swarmworld_env.config import Config
    from swarmworld_env.policies.loading import PolicySpec

FLAGS: dict[str, dict[str, tuple[type, str]]] = {
    "Model (--policy llm)": {
        "model": (str, "The model's name on the server."),
        "base_url": (str, "A compatible server, such as http://localhost:8000/v1. By default, OpenAI."),
        "api_key_env": (str, "The variable that holds the key. By default, OPENAI_API_KEY."),
        "temperature": (float, "Sent only if given."),
        "reasoning_effort": (str, "Sent only if given."),
        "max_output_tokens": (int, "The longest answer, reasoning included."),
        "extra_body": (str, "A JSON object of further fields for each request."),
        "token_parameter": (str, "max_tokens or max_completion_tokens, whichever the server takes."),
        "cache_breakpoint": (bool, "Mark the end of the stable text. By default, for gpt-5.6 and later."),
        "probe": (bool, "Check the server with one call before a study."),
        "journal": (Path, "The file that keeps every answer. By default, in the output folder."),
    },
    "Prompt": {
        "context_chars": (int, "The most characters in a prompt's changing part."),
        "recall_chars": (int, "How many of those go to ranked records."),
        "prompt": (Path, "A template that replaces the system prompt."),
        "retrieval": (str, "module:function, to choose the records shown."),
        "dialogue": (str, "module:Class, to word every prompt and read every answer."),
    },
    "Limits": {
        "dry_run": (bool, "Print the calls, tokens, cost and one prompt, and call nothing."),
        "concurrency": (int, "The most calls in flight."),
        "requests_per_minute": (float, "The most requests in a minute."),
        "tokens_per_minute": (float, "The most tokens in a minute."),
        "max_calls": (int, "The most calls in all, earlier attempts included."),
        "max_total_tokens": (int, "The most tokens in all, in and out."),
        "max_cost": (float, "The most money in all, at the prices given."),
        "input_price": (float, "Of a million input tokens."),
        "output_price": (float, "Of a million output tokens."),
        "cached_price": (float, "Of a million input tokens read from the cache."),
        "cache_write_price": (float, "Of a million input tokens written to the cache."),
        "max_failed_share": (float, "Stop when a greater share of the latest decisions fails."),
        "timeout": (float, "Seconds to wait for one answer."),
        "patience": (float, "Seconds to keep retrying through an outage."),
    },
}


@dataclass(frozen=True)
class LLMFlags:
    options: Mapping[str, Any]
    dry_run: bool

    def applied_to(self, policy: "PolicySpec") -> "PolicySpec":
        """The flags override the options of a file."""
        options = {**policy.options, **self.options}
        if not policy.calls_model:
            if given := [*self.options, *["dry_run"] * self.dry_run]:
                raise InputError(f"--{given[0].replace('_', '-')} is for a model; add --policy llm")
        elif "model" not in options:
            raise InputError("--policy llm needs --model NAME")
        return replace(policy, options=options)


def with_llm_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces a command's parameter `llm` with the flags, which it receives there as one `LLMFlags`."""
    signature = inspect.signature(command)
    added = [_parameter(name, *flag, panel) for panel, flags in FLAGS.items() for name, flag in flags.items()]

    @wraps(command)
    def wrapper(**given: Any) -> None:
        options = {flag.name: value for flag in added if (value := given.pop(flag.name, None)) is not None}
        options = {name: str(value) if isinstance(value, Path) else value for name, value in options.items()}
        if "extra_body" in options:
            try:
                options["extra_body"] = json.loads(options["extra_body"])
            except ValueError as error:
                raise InputError(f"--extra-body should be a JSON object: {error}") from None
        dry_run = options.pop("dry_run", False)
        command(**given, llm=LLMFlags(options, dry_run))

    own = [parameter for parameter in signature.parameters.values() if parameter.name != "llm"]
    wrapper.__signature__ = signature.replace(parameters=own + added)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in own + added}
    return wrapper


def _parameter(name: str, kind: type, text: str, panel: str) -> inspect.Parameter:
    names = ["--dry-run"] if name == "dry_run" else []
    option = typer.Option(*names, help=text, rich_help_panel=panel, show_default=False)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
    )


def folder_for(config: "Config", seed: int, policy: "PolicySpec") -> Path:
    """Paid answers need a home even without --out. The same experiment always gets the same one."""
    from swarmworld_env.policies.llm.dialogue import digest

    folder = Path("runs", f"llm-{digest([config.stored(), seed, policy.identity()])[:10]}")
    typer.echo(f"Saving to {folder}; --out names another folder.", err=True)
    return folder


@contextmanager
def noting_interruption(out: Path | None, policy: "PolicySpec") -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        if policy.calls_model:
            typer.echo(f"Interrupted. Answers so far are kept; the same command resumes {out}.", err=True)
        raise


def print_dry_run(
    configs: Iterable["Config"], seed: int, policy: "PolicySpec", probed: bool, as_json: bool
) -> None:
    from swarmworld_env.evaluation.dry_run import TYPICAL_OUTPUT, dry_run

    result = dry_run(configs, seed, policy, probed)
    if as_json:
        return print_json(result)
    print(
        "--- system prompt ---",
        result["prompt"]["system"],
        "--- first user prompt ---",
        result["prompt"]["user"],
        sep="\n",
    )
    print(f"---\n{result['calls']:,} calls. An episode waits for up to {result['waits']:,} of them in a row.")
    rows = (
        [key.replace("_", " "), *(_amount(result[name][key]) for name in ("estimated", "at_most"))]
        for key in result["estimated"]
    )
    note = (
        f"Nothing was called. The estimate assumes {TYPICAL_OUTPUT} output tokens a call, with no reasoning."
    )
    print_table(["", "estimated", "at most"], rows, note)
    if result["passes_limit"]:
        print(f"The estimate passes {result['passes_limit']}, so expect a stop before the end.")


def print_usage(summaries: Iterable[Mapping[str, Any]]) -> None:
    """The totals of the runs that called a model."""
    usages = [summary["usage"] for summary in summaries if "failed_share" in summary.get("usage", ())]
    if not usages:
        return
    names = ("calls", "input_tokens", "cached_tokens", "output_tokens", "failed_decisions")
    costs = [usage["cost"] for usage in usages]
    calls, read, cached, written, failed = (sum(usage[name] for usage in usages) for name in names)
    print(
        f"Model: {calls:,} calls, {failed / max(1, calls):.1%} of decisions failed; "
        f"{read:,} tokens in ({cached:,} cached), {written:,} out"
        + ("" if None in costs else f"; cost {_amount(sum(costs))}")
    )


def _amount(value: float | None) -> str:
    if value is None:
        return "needs prices"
    return f"{value:,}" if isinstance(value, int) else f"{value:,.{2 if value >= 1 else 4}f}"
