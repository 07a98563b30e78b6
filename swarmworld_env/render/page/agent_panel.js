// The inspector for one agent at this tick.

const LATEST_OUTCOMES = 12;
const MESSAGE_VERBS = {
  message: "said",
  publication: "published",
  task: "claimed a task",
  teaching: "taught",
};

const named = (catalog, id) => catalog.find((item) => item.id === String(id).toUpperCase())?.name ?? id;
const agentLink = (id) => (things.has(id) ? link(id) : id);
const amount = (mass) => String(Number(mass.toFixed(2)));
const describeInputs = (inputs) =>
  inputs.map(({ resource, mass }) => `${amount(mass)} ${named(film.resources, resource)}`).join(" + ");
const describeSteps = (steps) =>
  steps
    .map(({ operation, intensity }) => `${named(film.operations, operation)} ${intensity.toFixed(2)}`)
    .join(" → ");

function describeAction({
  verb,
  x,
  y,
  direction,
  amount: mass,
  resource,
  recipe,
  design,
  program,
  artifact,
  to,
  text,
}) {
  const parts = [
    x !== undefined && `(${x}, ${y})`,
    direction,
    mass && amount(mass),
    resource && named(film.resources, resource),
    recipe && `${describeInputs(recipe.inputs)}: ${describeSteps(recipe.steps)}`,
    design?.name && `“${design.name}”`,
    artifact && artifactLink(artifact),
    program && `(${program.length} instructions)`,
    to && ["to ", agentLink(to)],
    text && `“${text}”`,
  ];
  return [words(verb), " ", quiet(joined(parts.filter(Boolean), " "))];
}

function messageEntry({ tick, kind, author, to, text }) {
  const addressee = to && [quiet(kind === "message" ? " to " : " "), agentLink(to)];
  const said = kind === "teaching" ? text : `“${text}”`;
  return entry(tick, [agentLink(author), quiet(" ", MESSAGE_VERBS[kind]), addressee, " ", said]);
}

function outcomesOf(agent) {
  agent.attempts ??= agent.outcomes.map(([tick, slot, verb, ok, outcome, mass, resource, to, artifact]) => {
    const decision = agent.decisions[countWhile(agent.decisions, (one) => one.tick <= tick) - 1];
    const { x, y, direction } = decision?.plan?.[slot - decision.first_slot] ?? {};
    const reason = outcome === "ok" ? "" : (film.reasons[outcome] ?? words(outcome));
    return {
      tick,
      slot,
      ok,
      reason,
      action: { verb, x, y, direction, amount: mass, resource, to, artifact },
    };
  });
  return before(agent.attempts, view.tick);
}

function planSection(decision, outcomes) {
  if (!decision) return section("Plan", quiet("No plan so far."));
  const title = `Plan, made at tick ${decision.tick}`;
  if (decision.failure)
    return section(
      title,
      el("p", { class: "failure" }, "The decision failed: ", decision.failure),
      decision.answer && [
        el("p", { class: "quiet note" }, "The answer began:"),
        el("pre", { class: "answer" }, decision.answer),
      ],
    );
  const ended = new Map(
    outcomes.filter(({ tick }) => tick >= decision.tick).map((one) => [one.slot - decision.first_slot, one]),
  );
  const current = Math.max(-1, ...ended.keys()) + 1;
  const steps = decision.plan.map((action, slot) => {
    const failed = ended.get(slot)?.ok === false;
    const [lead, kind] =
      slot < current
        ? failed
          ? ["✕", "failed"]
          : ["✓", "done"]
        : slot === current
          ? ["▶", "current"]
          : ["·", ""];
    return entry(lead, describeAction(action), `step ${kind}`);
  });
  return section(title, list(steps, "An empty plan."));
}

function inventorySection(agent) {
  const changes = agent.inventory.filter(([tick]) => tick <= view.tick);
  const held = new Map(changes.map(([, resource, mass]) => [resource, mass]));
  const stocks = film.resources.filter(({ id }) => held.get(id) >= 0.005);
  const meters = stocks.map(({ id, name, color }) =>
    meter([swatch("dot", color), name], held.get(id), color, film.inventory),
  );
  return section("Inventory", list(meters, "Empty-handed."));
}

function agentPanel(agent) {
  const decisions = before(agent.decisions, view.tick + 1);
  const research = decisions.findLast((decision) => decision.research_state)?.research_state ?? {};
  const notes = Object.entries(research).map(([key, value]) => [
    words(key),
    Array.isArray(value) ? value.join(", ") : value,
  ]);
  const outcomes = outcomesOf(agent);
  const attempts = latest(outcomes, LATEST_OUTCOMES).map(({ tick, ok, reason, action }) =>
    entry(tick, [
      describeAction(action),
      reason && el("span", { class: ok ? "quiet" : "failure" }, ok ? " " : " ✕ ", reason),
    ]),
  );
  const concerns = ({ author, to, heard_by }) =>
    author === agent.id || to === agent.id || heard_by?.includes(agent.index);
  const messages = before(film.messages, view.tick).filter(concerns);
  const built = film.artifacts.filter((one) => one.builder === agent.id && one.built < view.tick);
  const place =
    view.reel.positions && isShown(agent)
      ? `at (${positionOf(agent, view.tick).map(Math.round).join(", ")})`
      : "not in this world";
  return [
    section("", el("h2", {}, agent.id), quiet(place)),
    section("Research state", terms(notes) ?? quiet("None written.")),
    planSection(decisions.at(-1), outcomes),
    inventorySection(agent),
    section("Outcomes", list(attempts, "None yet.")),
    section("Messages", list(latest(messages, 2 * LISTED).map(messageEntry), "None sent or heard.")),
    section(
      "Built",
      list(
        built.toReversed().map((one) => artifactEntry(one.built, one)),
        "Nothing yet.",
      ),
    ),
  ];
}
