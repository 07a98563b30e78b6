"""Sections as files: the page, the figures and the tables."""

import warnings
from base64 import b64encode
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from swarmworld_env.evaluation.analysis.report.blocks import MOST_ROWS, Chart, Section, shown, words
from swarmworld_env.evaluation.analysis.report.folder import PAGE
from swarmworld_env.evaluation.analysis.societies import Societies
from swarmworld_env.evaluation.spreadsheet import write_csv
from swarmworld_env.evaluation.stored import StoredRun


def write_files(section: Section, out: Path) -> dict[str, str]:
    """Returns each figure's SVG in base64, by its name."""
    for name, table in section.files.items():
        write_csv(out / "tables" / f"{name}.csv", table.columns, table.to_dict("records"))
    (out / "figures").mkdir(exist_ok=True)
    drawn = {}
    for chart in section.blocks:
        if isinstance(chart, Chart) and chart.figure:
            path = out / "figures" / f"{chart.name}.svg"
            with warnings.catch_warnings():
                # The PNG shows a box for a letter that the font lacks; a browser finds it for the SVG.
                warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
                chart.figure.savefig(path.with_suffix(".png"))
                chart.figure.set_layout_engine("none")  # laying out costs more than drawing
                chart.figure.savefig(path, metadata={"Date": None})
            drawn[chart.name] = b64encode(path.read_bytes()).decode()
    return drawn


def _heading(societies: Societies) -> dict[str, Any]:
    cells, study = societies.traces, societies.study
    run = StoredRun(next(iter(cells.values())))
    policy = run.manifest.get("policy") or {}
    model = policy.get("options", {}).get("model")
    seeds = sorted({cell.seed for cell in cells})
    facts = {
        "Conditions": ", ".join(societies.conditions),
        "Populations": ", ".join(map(str, sorted({cell.population for cell in cells}))),
        "World seeds": ", ".join(map(str, seeds)),
        "Ticks": study.design.ticks if study else run.ticks,
        "Runs": len(cells),
        "Scenario": run.manifest["scenario"].get("id"),
        "Policy": policy.get("name", "not recorded") + (f" ({model})" if model else ""),
    }
    cautions = []
    if len(seeds) < 2:
        cautions.append("One world seed is not enough data for inference. This report only describes.")
    if study:
        cautions += [f"Audit: {finding}" for finding in study.audit().findings[:5]]
        if study.missing:
            cautions.append(
                f"{len(study.missing)} of {len(study.cells)} cells have not finished, and are left out."
            )
    elif not run.finished:
        cautions.append(f"This run is unfinished: it has {run.ticks} of {run.config['max_cycles']} ticks.")
    return {"title": "SwarmWorld study" if study else "SwarmWorld run", "facts": facts, "cautions": cautions}


def write_page(societies: Societies, sections: list[Section], figures: dict[str, str], out: Path) -> None:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"shown": shown, "words": words}
    page = templates.get_template("page.html").render(
        **_heading(societies),
        sections=sections,
        figures=figures,
        services=societies.service_labels,
        most_rows=MOST_ROWS,
    )
    (out / PAGE).write_bytes(page.encode())
