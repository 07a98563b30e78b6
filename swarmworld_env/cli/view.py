"""`swarmworld view`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from swarmworld_env.cli.output import AsJson, print_json
from swarmworld_env.errors import InputError


def view(
    run: Annotated[Path, typer.Argument(help="A run's folder or trace, finished or not.")],
    file: Annotated[Path | None, typer.Argument(help="The same as --out.", show_default=False)] = None,
    out: Annotated[
        Path | None, typer.Option(help="The .html or .gif file to write.", show_default="RUN/replay.html")
    ] = None,
    gif: Annotated[bool, typer.Option("--gif", help="Write an animation instead of a page.")] = False,
    frames: Annotated[int, typer.Option(help="Frames in the animation.")] = 200,
    show: Annotated[bool, typer.Option("--open/--no-open", help="Open the page in a browser.")] = True,
    as_json: AsJson = False,
) -> None:
    """Write a run's replay as one HTML file, and open it."""
    import webbrowser

    from swarmworld_env.evaluation import open_run
    from swarmworld_env.evaluation.viewer import write_gif, write_page

    if file and out:
        raise InputError(f"both {file} and --out {out} name the file to write; give one")
    stored = open_run(run)
    out = (out or file or stored.path / ("replay.gif" if gif else "replay.html")).expanduser()
    endings = (".gif",) if gif else (".html", ".htm", ".gif")
    if out.suffix.lower() not in endings or out.is_dir():
        raise InputError(f"--out {out}: should name a file that ends in {'.gif' if gif else '.html or .gif'}")
    if out.suffix.lower() == ".gif":
        write_gif(stored, out, frames)
    else:
        write_page(stored, out)
        if show and _has_desktop():
            webbrowser.open(out.resolve().as_uri())
    if as_json:
        print_json({"path": str(out), "ticks": stored.ticks, "finished": stored.finished})
    else:
        print(f"Wrote {out}" + ("" if stored.finished else f" (unfinished: {stored.ticks} ticks so far)"))


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser, which takes over the terminal."""
    named = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    return named or sys.platform in ("darwin", "win32")
