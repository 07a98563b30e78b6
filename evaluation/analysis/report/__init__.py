"""Every analysis of a run or a study, as one page with its figures and tables."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import matplotlib.style
from threadpoolctl import threadpool_limits

from swarmworld_env.evaluation.analysis.report import (
    behaviour_section,
    gallery_section,
    inheritance_section,
    network_section,
    outcome_section,
)
from swarmworld_env.evaluation.analysis.report.charts import STYLE, Charts
from swarmworld_env.evaluation.analysis.report.folder import PAGE, choose_folder, drafting, input_hashes
from swarmworld_env.evaluation.analysis.report.page import write_files, write_page
from swarmworld_env.evaluation.analysis.showcase import SIZE, Embedding, tf_idf
from swarmworld_env.evaluation.analysis.societies import Source, open_societies
from swarmworld_env.garbage import collecting_rarely

SECTIONS = 5


@collecting_rarely()
def write_report(
    source: Source,
    out: str | os.PathLike[str] | None = None,
    *,
    gallery_size: int = SIZE,
    embed: Embedding = tf_idf,
    on_step: Callable[[], None] = lambda: None,
) -> Path:
    """Write the report's folder, by default `report` in the source's, and return the path of its page.

    An earlier report there is replaced. `on_step` is called after each run and each of the `SECTIONS`.
    """
    societies = open_societies(source)
    folder = choose_folder(societies, None if out is None else Path(out).expanduser())
    inputs, charts = input_hashes(societies), Charts(societies.conditions)
    societies.measure(on_run=on_step)
    makers = (
        outcome_section.section,
        behaviour_section.section,
        inheritance_section.section,
        network_section.section,
        partial(gallery_section.section, size=gallery_size, embed=embed),
    )
    # Neither the user's matplotlibrc nor the number of cores may change the files.
    with (
        matplotlib.style.context(["default", STYLE]),
        threadpool_limits(1),
        drafting(folder, inputs) as draft,
    ):
        sections, figures = [], dict[str, str]()
        for make in makers:
            sections.append(make(societies, charts))
            figures |= write_files(sections[-1], draft)
            on_step()
        write_page(societies, sections, figures, draft)
    return folder / PAGE
