// The inspector with nothing selected: the society at this tick, and the legend.

const LISTED = 6;
const failures = film.agents
  .flatMap((agent) => agent.decisions.filter(({ failure }) => failure).map((one) => ({ ...one, agent })))
  .sort((one, other) => one.tick - other.tick);

const serviceMeters = (levels) =>
  el(
    "ul",
    {},
    film.services.map(({ name, color }, at) => meter([swatch("diamond", color), name], levels[at], color)),
  );

function artifactEntry(tick, artifact) {
  const name = [swatch("diamond", bodyOf(artifact).color), link(artifact.id, nameOf(artifact))];
  return entry(tick, [name, quiet(" by ", artifact.builder)]);
}

const latest = (items, count = LISTED) => items.slice(-count).reverse();

function legendSections() {
  const marks = [
    ["dot", "#fff", "", "Agent"],
    ["triangle", "#ff6b61", "", "Disturbance"],
    ["diamond", film.idle, "", "Idle artifact"],
    ["diamond rimmed", film.idle, "", "Invention"],
    ["diamond hollow", film.idle, "", "Damaged artifact"],
  ];
  const item = ([shape, color, letter, label]) => el("li", {}, swatch(shape, color, letter), label);
  const ground = film.legend.Terrain.map(([shape, color, ...rest]) => [shape, `rgb(${dimmed(color)})`, ...rest]);
  return Object.entries({ Marks: marks, ...film.legend, Terrain: ground }).map(([title, rows]) =>
    section(title, el("ul", { class: "legend" }, rows.map(item))),
  );
}

/** What someone who checks on a model's run most needs to know. */
function failureSection() {
  const failed = before(failures, view.tick + 1).filter(({ agent }) => inShownWorld(agent.index));
  if (!failed.length || !view.reel.positions) return null;
  const made = film.agents
    .filter(({ index }) => inShownWorld(index))
    .reduce((sum, { decisions }) => sum + countWhile(decisions, ({ tick }) => tick <= view.tick), 0);
  const entries = latest(failed, 2).map(({ tick, agent, failure }) =>
    entry(tick, [link(agent.id), " ", el("span", { class: "failure" }, failure)]),
  );
  return section(`Failed decisions: ${failed.length} of ${made}`, list(entries));
}

function overviewPanel() {
  const artifacts = shownArtifacts();
  const inventions = artifacts.filter(isInvention).sort((one, other) => one.invented - other.invented);
  const said = before(film.messages, view.tick);
  const tile = (count, label) =>
    el("div", {}, el("b", {}, count.toLocaleString("en")), el("small", {}, count === 1 ? label.slice(0, -1) : label));
  const tiles = [
    tile(shownAgents().length, "agents"),
    tile(artifacts.filter(isLive).length, "artifacts"),
    tile(inventions.length, "inventions"),
    view.reel.positions
      ? tile(said.filter(({ kind }) => kind === "message").length, "messages")
      : tile(artifacts.filter((one) => one.ended === null && !isLive(one)).length, "collapses"),
  ];
  const overlaid = film.isolated && view.shownMember === null;
  const note = overlaid
    ? "Each agent is alone in a copy of this world. Here the worlds are overlaid, their counts are summed, and they are scored as one, which is generous: it has all their resources."
    : view.reel.note;
  return [
    section("", el("div", { class: "tiles" }, tiles), note && el("p", { class: "quiet note" }, note)),
    failureSection(),
    section("Service coverage", serviceMeters(scoreAt().coverage)),
    section(
      "Latest inventions",
      list(
        latest(inventions, 4).map((one) => artifactEntry(one.invented, one)),
        "None yet.",
      ),
    ),
    view.reel.positions && said.length
      ? section("Latest words", list(latest(said, 3).map(messageEntry)))
      : null,
    legendSections(),
  ];
}
