"""The page in a real browser, checked against what the live environment said."""

import re
from pathlib import Path

import numpy as np
import pytest

import swarmworld_env as sw
from swarmworld_env.evaluation import open_run
from swarmworld_env.evaluation.viewer import write_page
from swarmworld_env.freezing import thaw
from swarmworld_env.render import page as page_module
from swarmworld_env.wrappers import RecordTrace
from tests.viewer.conftest import AGENT_TEXTS, MARKUP, play

pytestmark = pytest.mark.browser


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a run's page. The test fails if the page reports an error or asks for anything else."""
    context, problems, path = browser.new_context(offline=True), [], tmp_path / "page.html"

    def opened(folder, place="tick=0", size=(1366, 768)):
        write_page(open_run(folder), path)
        page = context.new_page()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda asked: asked.url.startswith(path.as_uri()) or problems.append(asked.url))
        page.goto(f"{path.as_uri()}#{place}")
        page.wait_for_selector("#panel section")
        return page

    yield opened
    context.close()
    assert not problems


def seek(page, tick):
    page.locator("#cursor").fill(str(tick))


def tick_of(page):
    return int(page.inner_text("#clock b"))


def find(page, name):
    page.fill("#find", name)
    page.press("#find", "Enter")


def part(page, title):
    return page.locator("#panel section", has=page.locator("h3", has_text=re.compile(f"^{title}")))


def numbers(locator):
    return [float(text) for text in locator.locator(".meter > :last-child").all_text_contents()]


def picture(page):
    return page.evaluate("document.getElementById('map').toDataURL()")


def click_cell(page, x, y):
    box = page.locator("#map").bounding_box()
    cell = min(box["width"] / 72, box["height"] / 54)
    page.mouse.click(
        box["x"] + box["width"] / 2 + (x - 35.5) * cell, box["y"] + box["height"] / 2 + (y - 26.5) * cell
    )


def click_until(page, x, y, name):
    """Several things may share a cell, and each click takes the next."""
    for _ in range(12):
        click_cell(page, x, y)
        if re.search(rf"\b{name}\b", page.locator("#panel section").first.inner_text().split(", built")[0]):
            return
    pytest.fail(f"{name} is not at {x}, {y}")


def test_it_plays_pauses_and_steps(visit, society):
    page = visit(society.folder)
    page.click("#play")
    page.locator("#clock b", has_text=re.compile(r"\d\d")).wait_for()
    page.get_by_text("Trails").click()
    page.keyboard.press("Space")
    paused = tick_of(page)
    page.wait_for_timeout(150)
    page.keyboard.press("ArrowRight")
    assert tick_of(page) == paused + 1
    page.select_option("#speed", "300")
    page.click("#play")
    page.wait_for_selector("#play[aria-label=Play]", timeout=12_000)  # 16 s at the usual speed
    assert tick_of(page) == 480


def test_charts_and_counts_follow_the_cursor(visit, society):
    page = visit(society.folder)
    for tick in (480, 160, 320):
        seek(page, tick)
        summary = society.summaries[tick]
        assert float(page.inner_text("#coverage b")) == pytest.approx(
            summary.portfolio_resilience, abs=0.0011
        )
        assert numbers(part(page, "Service coverage")) == pytest.approx(summary.coverage, abs=0.006)
        assert float(page.inner_text("#frontier b")) >= summary.best_final_performance - 0.001
        counts = [
            40,
            summary.counts["live_artifacts"],
            summary.validated_inventions,
            summary.counts["messages"],
        ]
        assert page.locator(".tiles b").all_inner_texts() == [str(count) for count in counts]
        assert float(page.get_attribute("#frontier line", "x1")) == pytest.approx(tick / 480)


def test_the_timeline_marks_disturbances_and_inventions(visit, society):
    page = visit(society.folder)
    invented = [one for one in society.env.records.artifacts() if one.invented is not None]
    assert page.locator("#marks .invention").count() == len(invented) > 0
    assert page.locator("#marks .strike").count() == 4
    page.locator("#marks .strike").nth(1).click()
    assert (tick_of(page), page.inner_text("#alert")) == (193, society.env.scenario.disturbances[1].name)
    page.locator("#marks .invention").last.click()
    assert page.inner_text("#panel h2") == invented[-1].design.name
    assert f"Invention, tick {invented[-1].invented}" in page.inner_text("#panel")


def test_every_layer_changes_the_map(visit, society):
    page = visit(society.folder, "tick=300")
    plain, seen = picture(page), set()
    for chip in page.locator("#layers button").all():
        chip.click()
        seen.add(picture(page))
        chip.click()
        assert picture(page) == plain
    assert len(seen - {plain}) == 5 + len(society.env.scenario.fields)


def test_zooming_keeps_the_cell_under_the_pointer_and_dragging_moves_it(visit, society):
    page = visit(society.folder)
    plain = picture(page)
    click_cell(page, 20, 30)
    page.mouse.wheel(0, -400)
    page.wait_for_selector("#map.zoomed")
    assert picture(page) != plain
    box = page.locator("#map").bounding_box()
    cell = min(box["width"] / 72, box["height"] / 54)
    left, top = box["x"] + box["width"] / 2 - 15.5 * cell, box["y"] + box["height"] / 2 + 3.5 * cell
    page.mouse.move(left + 1, top)
    assert "(20, 30)" in page.inner_text("#tip")
    page.mouse.down()
    page.mouse.move(left + 90, top - 60)
    page.mouse.up()
    page.mouse.move(left + 91, top - 60)
    assert "(20, 30)" in page.inner_text("#tip")


def test_clicking_an_agent_shows_its_mind_at_that_tick(visit, society):
    run = open_run(society.folder)
    decision = next(
        row
        for row in run.rows("decisions")
        if row["tick"] > 200
        and max(society.views[row["tick"], row["agent"]]["inventory"].values(), default=0) > 0.5
    )
    seen = society.views[decision["tick"], decision["agent"]]
    page = visit(society.folder, f"tick={decision['tick']}")
    click_until(page, seen["x"], seen["y"], decision["agent"])
    assert decision["research_state"]["goal"] in part(page, "Research state").inner_text()
    steps = part(page, "Plan").locator("li > :last-child").all_inner_texts()
    assert all(
        step.startswith(one["verb"].replace("_", " "))
        for step, one in zip(steps, decision["plan"], strict=True)
    )
    held = [mass for mass in seen["inventory"].values() if mass >= 0.005]
    assert numbers(part(page, "Inventory")) == pytest.approx(held, abs=0.006)
    newest = part(page, "Outcomes").locator("li").first.inner_text().split()
    assert newest[:2] == [str(seen["outcomes"][-1]["tick"]), seen["outcomes"][-1]["verb"].split("_")[0]]
    message = next(one for one in run.rows("messages") if one["heard_by"])
    find(page, message["heard_by"][0])
    seek(page, message["tick"] + 1)
    assert f"{message['author']} said" in part(page, "Messages").inner_text()
    seek(page, message["tick"])
    assert f"{message['author']} said" not in part(page, "Messages").inner_text()


def test_clicking_an_artifact_shows_claims_measures_controller_and_credit(visit, society):
    programs = {one.id: one for one in society.env.records.programs()}
    standing = {one.id: one for one in society.portfolios[480].artifacts}
    record = next(
        one
        for one in society.env.records.artifacts()
        if one.id in standing
        and one.parents
        and one.program
        and len(programs[one.program].installations) == 1
        and programs[one.program].parent
    )
    page, program = visit(society.folder, "tick=480"), programs[record.program]
    click_until(page, record.x, record.y, record.id)
    assert record.design.claimed_function in part(page, "Claimed").inner_text()
    assert numbers(part(page, "Measured")) == pytest.approx(standing[record.id].services, abs=0.006)
    assert record.recipe.inputs[0].resource.title() in part(page, "Recipe").inner_text()
    shown = page.locator("pre > *").evaluate_all(
        "rows => rows.map(r => r.children[0].textContent + r.children[1].textContent)"
    )
    assert tuple(shown) == program.diff
    assert program.parent[:8] in part(page, "Lineage").inner_text()
    credited = set(part(page, "Credit").locator(".link").all_inner_texts())
    assert credited == record.contributors | set(record.evidence.values())
    part(page, "Lineage").locator(".link").first.click()
    assert record.parents[0] in page.locator("#panel section").first.inner_text()


def test_an_artifact_keeps_its_measures_between_samples(visit, society):
    artifact = max(society.portfolios[320].artifacts, key=lambda one: one.performance)
    page = visit(society.folder, f"select={artifact.id}")
    for tick in (320, 321, 335):
        seek(page, tick)
        assert numbers(part(page, "Measured, tick 320")) == pytest.approx(artifact.services, abs=0.006)


def test_the_assay_shows_collapses_and_changed_terrain(visit, tmp_path):
    played = play(
        tmp_path / "run",
        n_agents=30,
        max_cycles=320,
        scenario="lunar_outpost",
        disturbance_interval=0,
        disturbance_intensity=1,
    )
    world = thaw(played.portfolios[320], [1], 288)
    world.advance(288)
    terrain = world.tables["cells"]["terrain"][0].reshape(54, 72)
    y, x = np.argwhere(terrain != played.portfolios[320].ground["terrain"])[0].tolist()
    page = visit(played.folder, "reel=assay&tick=288")
    standing = int(world.tables["artifacts"]["alive"].sum())
    assert page.locator(".tiles b").nth(1).inner_text() == str(standing)
    click_cell(page, x, y)
    assert f"{world.scenario.terrains[terrain[y, x]].name} ({x}, {y})" in page.inner_text("#tip")


def test_a_run_stored_in_the_first_format_still_plays(visit):
    folder = Path(__file__).parents[1] / "traces" / "format_1"
    page, endpoints = visit(folder, "tick=9999"), open_run(folder).summary["endpoints"]
    assert float(page.inner_text("#coverage b")) == pytest.approx(
        endpoints["portfolio_resilience"], abs=0.0011
    )
    page.get_by_text("Held-out assay").click()
    assert page.inner_text(".tiles b") == "0"


def test_a_member_is_shown_alone(visit, isolated):
    page, summary = visit(isolated.folder, "tick=400"), isolated.summaries[400]
    assert float(page.inner_text("#coverage b")) == pytest.approx(
        summary.pooled.portfolio_resilience, abs=0.0011
    )
    assert "generous" in page.inner_text("#panel")
    member = int(summary.best_members["portfolio_resilience"].removeprefix("agent_"))
    page.select_option("#member", str(member))
    assert float(page.inner_text("#coverage b")) == pytest.approx(summary.portfolio_resilience, abs=0.0011)
    own = sum(artifact.member == member for artifact in isolated.portfolios[400].artifacts)
    assert page.locator(".tiles b").all_inner_texts()[:2] == ["1", str(own)]


@pytest.mark.parametrize("name", ["society", "isolated"])
def test_the_assay_has_storms_and_no_agents(visit, request, name):
    played = request.getfixturevalue(name)
    page, evaluation = visit(played.folder), played.env.evaluations[played.env.max_cycles]
    page.get_by_text("Held-out assay").click()
    assert page.locator("#marks .strike").count() == 4
    seek(page, 50)
    assert re.fullmatch(r".+ in 8 ticks", page.inner_text("#alert")) and page.inner_text(".tiles b") == "0"
    seek(page, 288)
    assert numbers(part(page, "Service coverage")) == pytest.approx(
        evaluation.per_seed[0].final_coverage, abs=0.006
    )


def test_markup_stays_text_everywhere(visit, marked_up):
    page, shown = visit(marked_up.folder, "tick=400"), ""
    page.locator("#layers button").last.click()
    page.hover("#map")
    shown += page.text_content("#app")
    for tick, name in ((2, "agent_1"), (400, "agent_2"), (400, marked_up.env.records.artifacts()[0].id)):
        seek(page, tick)
        find(page, name)
        shown += page.text_content("#app")
    for text in (
        *AGENT_TEXTS,
        "principle",
        "failure",
        "answer",
        "Biofoundry",
        "Meadow",
        "Kelp",
        "Sunlight",
        "Tester",
        "Remediation",
    ):
        assert f"{text} {MARKUP}" in shown
    assert page.title().startswith(f"Biofoundry {MARKUP}")
    assert page.locator("img").count() == 0 and page.evaluate("window.ran") is None


@pytest.mark.parametrize("size", [(360, 740), (1280, 720)])
@pytest.mark.parametrize("name", ["isolated", "marked_up"])
def test_nothing_spills_off_the_screen(visit, request, name, size):
    played = request.getfixturevalue(name)
    page = visit(played.folder, f"tick=400&select={played.env.records.artifacts()[0].id}", size)
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]
    box = page.locator("#map").bounding_box()
    assert box["width"] > 300 and box["height"] > 220
    assert page.locator("#play").bounding_box()["y"] < size[1]


@pytest.mark.parametrize("stop", [0, 130])
def test_an_unfinished_run_says_so(visit, tmp_path, stop):
    page = visit(play(tmp_path / "run", stop=stop, n_agents=5).folder, "tick=9999&select=agent_0")
    assert f"unfinished: {stop} of 800" in page.inner_text("#facts") and tick_of(page) == stop
    assert page.get_by_text("Held-out assay").is_disabled()


def test_failed_decisions_are_counted_and_show_what_was_answered(visit, marked_up):
    page = visit(marked_up.folder, "tick=0")
    assert part(page, "Failed decisions").count() == 0
    seek(page, 49)
    assert "1 of 12" in part(page, "Failed decisions").text_content()
    part(page, "Failed decisions").get_by_text("agent_1").click()
    assert page.inner_text("pre.answer") == f"answer {MARKUP}"


def test_a_numeric_run_can_be_watched(visit, tmp_path):
    env = RecordTrace(
        sw.parallel_env(n_agents=3, max_cycles=40, macroturn=1, plan_limit=1, interface="numeric"),
        tmp_path / "run",
    )
    env.reset(seed=1)
    env.action_space("agent_0").seed(0)
    while env.agents:
        env.step({"agent_0": env.action_space("agent_0").sample()})
    assert part(visit(tmp_path / "run", "tick=40&select=agent_0"), "Outcomes").locator("li").count() == 12


def test_a_huge_run_is_thinned_but_keeps_its_end(visit, society, monkeypatch):
    whole = visit(society.folder, "tick=480&select=agent_3")
    monkeypatch.setattr(page_module, "MAX_SAMPLED", 2000)
    thinned = visit(society.folder, "tick=480&select=agent_3")
    assert thinned.inner_text("#app") == whole.inner_text("#app")
    assert len(thinned.text_content("#film")) < len(whole.text_content("#film"))


def test_the_address_keeps_the_moment(visit, society):
    page = visit(society.folder)
    seek(page, 222)
    find(page, "7")
    page.wait_for_url(re.compile("select=agent_7"))
    page.reload()
    assert (page.inner_text("#panel h2"), tick_of(page)) == ("agent_7", 222)
