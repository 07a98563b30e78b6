// The controls around the map, and what is redrawn when one of them changes.

let frameRequested = false;
let panelShows = "";
let bookmarking = 0;

function redraw() {
  if (frameRequested) return;
  frameRequested = true;
  // Once for all the changes that one event or animation frame makes.
  queueMicrotask(() => {
    frameRequested = false;
    drawMap();
    showTime();
    charts.forEach((chart) => chart.follow(scoreAt()));
    showPanel();
    clearTimeout(bookmarking);
    bookmarking = setTimeout(bookmark, 400);
  });
}

function showPanel() {
  const { reel, tick, member, selected } = view;
  const key = [reel.name, tick, member, selected?.id].join();
  if (key === panelShows) return;
  panelShows = key;
  byId("back").hidden = !selected;
  patch(
    byId("panel"),
    !selected ? overviewPanel() : isAgent(selected) ? agentPanel(selected) : artifactPanel(selected),
  );
}

function select(thing) {
  view.selected = thing;
  const member = thing && (isAgent(thing) ? thing.index : thing.member);
  if (thing && film.isolated && !inShownWorld(member)) watch(film.reels[0], member);
  byId("panel").scrollTop = 0;
  redraw();
}

function watch(reel, member = view.member) {
  if (reel !== view.reel) view.time = reel.first;
  Object.assign(view, { reel, member });
  const { selected } = view;
  if (selected && film.isolated && !inShownWorld(isAgent(selected) ? selected.index : selected.member))
    view.selected = null;
  [...byId("reels").children].forEach((tab, index) =>
    tab.setAttribute("aria-pressed", film.reels[index] === reel),
  );
  Object.assign(byId("member"), { value: view.shownMember ?? "", disabled: reel.member !== null });
  buildTimeline();
  buildCharts();
  redraw();
}

function buildLayers() {
  const chip = (label, pressed, toggle, tint = "") => {
    const button = el("button", { "--tint": tint }, label);
    button.onclick = () => {
      toggle();
      refresh();
    };
    return { button, pressed };
  };
  const layers = [...view.layers].map((name) =>
    chip(
      name[0].toUpperCase() + name.slice(1),
      () => view.layers.has(name),
      () => view.layers.delete(name) || view.layers.add(name),
    ),
  );
  const fields = film.fields.map(({ name, color }, index) =>
    chip(
      name,
      () => view.field === index,
      () => (view.field = view.field === index ? null : index),
      color,
    ),
  );
  function refresh() {
    for (const { button, pressed } of [...layers, ...fields]) button.setAttribute("aria-pressed", pressed());
    const field = film.fields[view.field];
    byId("scale").hidden = !field;
    if (field) {
      const bar = el("i");
      bar.style.background = `linear-gradient(90deg, ${[0, 0.7, 1].map((at) => `rgb(${ramp(field, at)}) ${100 * at}%`)})`;
      byId("scale").replaceChildren(field.name, " ", quiet(field.range[0]), bar, quiet(field.range[1]));
    }
    redraw();
  }
  byId("layers").append(
    ...layers.map(({ button }) => button),
    el("hr"),
    ...fields.map(({ button }) => button),
  );
  refresh();
}

function buildHeader() {
  document.title = `${film.title} · SwarmWorld replay`;
  byId("title").textContent = film.title;
  fill(byId("facts"), {}, [
    film.facts.map((fact) => el("span", {}, fact)),
    film.warning && el("span", { class: "warning" }, film.warning),
  ]);
  ["Society", "Held-out assay"].forEach((label, index) => {
    const reel = film.reels[index];
    const tab = el(
      "button",
      reel ? {} : { disabled: "", title: "This run holds no assay: it is made when a run ends" },
      label,
    );
    tab.onclick = () => watch(reel);
    byId("reels").append(tab);
  });
  if (!film.isolated) return;
  const options = film.agents.map(
    ({ id, index }) => new Option(id === film.best_member ? `${id} (best portfolio)` : id, index),
  );
  fill(byId("member"), {}, [new Option("All members, overlaid", ""), options]).hidden = false;
  byId("member").onchange = ({ target }) =>
    watch(view.reel, target.value === "" ? null : Number(target.value));
}

function listenToInspector() {
  byId("inspector").onclick = ({ target }) => {
    const id = target.closest("[data-select]")?.dataset.select;
    if (id !== undefined) select(things.get(id) ?? null);
  };
  for (const thing of things.values())
    byId("names").append(new Option(isAgent(thing) ? "" : nameOf(thing), thing.id));
  byId("find").onchange = ({ target }) => {
    const sought = target.value.trim().toLowerCase();
    const thing =
      things.get(sought) ??
      things.get(`agent_${sought}`) ??
      film.artifacts.find((one) => nameOf(one).toLowerCase().includes(sought));
    target.setCustomValidity(thing ? "" : "No agent or artifact has this name.");
    if (!target.reportValidity() || !sought) return;
    target.value = "";
    target.blur();
    select(thing);
  };
}

/** The address holds the moment, so that it survives a reload and can be linked to. */
function bookmark() {
  const { reel, tick, member, selected } = view;
  const state = { reel: reel.name, tick: tick - reel.origin, member, select: selected?.id };
  history.replaceState(
    null,
    "",
    `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value !== null && value !== undefined))}`,
  );
}

function openBookmark() {
  const state = new URLSearchParams(location.hash.slice(1));
  const reel = film.reels.find(({ name }) => name === state.get("reel")) ?? film.reels[0];
  watch(reel, film.isolated ? (film.agents[state.get("member")]?.index ?? null) : null);
  select(things.get(state.get("select")) ?? null);
  seek(view.reel.origin + (Number.parseInt(state.get("tick")) || 0));
}

byId("status").remove();
byId("app").hidden = false;
byId("stage").style.setProperty("--aspect", film.width / film.height);
buildHeader();
buildLayers();
listenToMap();
listenToTime();
listenToInspector();
openBookmark();
window.onhashchange = openBookmark;
if (!location.hash && !matchMedia("(prefers-reduced-motion)").matches) play(true);
