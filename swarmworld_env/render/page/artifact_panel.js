// The inspector for one artifact at this tick.

const CLAIMS = {
  claimed_function: "Function",
  architecture: "Architecture",
  inspirations: "Inspirations",
  predicted_effects: "Predicted effects",
};
const INFIX = { add: "+", sub: "−", mul: "×", lt: "<", gt: ">" };
const MAX_ANCESTORS = 12;
const shortHash = (id) => id.slice(0, 8);

/** An instruction as a formula: `gt r2 r0 r1` is `r2 = r0 > r1`. */
function gloss(line) {
  const [op, target, ...operands] = line.split(" ");
  if (op === "actuate") return `${words(target)} ← ${operands[0]}`;
  if (op === "min" || op === "max") return `${target} = ${op}(${operands.join(", ")})`;
  return `${target} = ${operands.join(Object.hasOwn(INFIX, op) ? ` ${INFIX[op]} ` : " ")}`;
}

function controllerSection(artifact, installs) {
  const install = installs.at(-1);
  if (!install) return section("Controller", quiet("It runs no program."));
  const program = programOf(artifact, install.program);
  const parent = install.forked_from ?? program.parent;
  const lines = (film.diffs[`${parent} ${program.id}`] ?? program.lines.map((line) => ` ${line}`)).map(
    (marked) => {
      const [mark, line] = [marked[0], marked.slice(1)];
      return el(
        { "+": "ins", "-": "del" }[mark] ?? "div",
        {},
        el("span", {}, mark),
        el("span", {}, line),
        quiet(gloss(line)),
      );
    },
  );
  const origin = parent
    ? `Changes from its parent ${shortHash(parent)} are marked${install.inert ? "; none can reach an actuator" : ""}.`
    : "It has no parent.";
  const installed = ["Installed by ", agentLink(install.agent), ` at tick ${install.tick}. `, origin];
  return section(
    ["Controller ", quiet(shortHash(program.id))],
    el("pre", {}, lines),
    el("p", { class: "quiet" }, installed),
  );
}

function programAncestry(artifact, install) {
  const chain = [];
  for (let id = install?.program; programOf(artifact, id) && chain.length < MAX_ANCESTORS;) {
    const { tick, author, parent } = programOf(artifact, id);
    chain.push(
      el(
        "div",
        {},
        chain.length ? "↳ from " : "",
        shortHash(id),
        quiet(" by ", agentLink(author), ` at ${tick}`),
      ),
    );
    id = (chain.length === 1 && install.forked_from) || parent;
    if (chain.length === MAX_ANCESTORS && id) chain.push(quiet("and earlier ones"));
  }
  return chain;
}

function lineageSection(artifact, installs) {
  const links = (relatives) => joined(relatives.map(({ id }) => artifactLink(id)));
  const ancestors = new Set(parentsOf(artifact));
  for (const ancestor of ancestors) parentsOf(ancestor).forEach((older) => ancestors.add(older));
  const earlier = latest(installs.slice(0, -1)).map(({ program, agent, tick }) =>
    el("div", {}, shortHash(program), quiet(" by ", agentLink(agent), ` at ${tick}`)),
  );
  const lineage = terms([
    ["Parents", links(parentsOf(artifact))],
    ["Ancestors", links([...ancestors].slice(parentsOf(artifact).length, MAX_ANCESTORS))],
    ["Children", links(childrenOf(artifact))],
    ["Program", programAncestry(artifact, installs.at(-1))],
    ["Ran before", earlier],
  ]);
  return section("Lineage", lineage ?? quiet("It has no recorded relatives."));
}

function creditSection({ credit }) {
  if (!credit) return section("Credit", quiet("Not worked out yet: the run is unfinished."));
  const each = (shares, describe) =>
    Object.entries(shares)
      .sort(([, one], [, other]) => other - one || 0)
      .map(([key, value]) => el("div", {}, describe(key, value)));
  return section(
    "Credit, over the whole run",
    terms([
      ["Matter", each(credit.matter, (agent, mass) => [agentLink(agent), quiet(` ${amount(mass)}`)])],
      ["Labour", each(credit.labour, (agent, roles) => [agentLink(agent), quiet(` ${roles.join(", ")}`)])],
      ["Evidence", each(credit.evidence, (record, agent) => [agentLink(agent), quiet(` ${record}`)])],
    ]),
  );
}

function artifactPanel(artifact) {
  const { id, builder, x, y, built, design, recipe, geometry } = artifact;
  const heading = [
    el("h2", {}, nameOf(artifact)),
    el("p", { class: "quiet" }, `${id} at (${x}, ${y}), built by `, agentLink(builder), ` at tick ${built}`),
  ];
  if (built >= view.tick) return [section("", heading, el("p", {}, "It is not built yet."))];
  const { measured, health, services } = bodyOf(artifact);
  const installs = before(artifact.installs, view.tick);
  const badges = [
    isInvention(artifact) && el("span", { class: "badge bright" }, `Invention, tick ${artifact.invented}`),
    el(
      "span",
      { class: "badge" },
      isLive(artifact)
        ? `Health ${health.toFixed(2)}`
        : `${artifact.fate ?? "Collapsed"} by tick ${endOf(artifact) + 1 - (artifact.fate ? 0 : view.reel.origin)}`,
    ),
  ];
  const claims = terms(Object.entries(CLAIMS).map(([key, label]) => [label, design[key]]));
  const measures =
    measured === null
      ? [el("h3", {}, "Measured"), quiet("Not yet.")]
      : [
          el("h3", {}, `Measured, tick ${measured - (artifact.fate ? 0 : view.reel.origin)}`),
          serviceMeters(services),
        ];
  return [
    section("", heading, el("p", { class: "note" }, badges)),
    el(
      "section",
      { class: "beside" },
      el("div", {}, el("h3", {}, "Claimed"), claims ?? quiet("Nothing.")),
      el("div", {}, measures),
    ),
    section(
      "Recipe",
      terms([
        ["Inputs", describeInputs(recipe.inputs)],
        ["Steps", describeSteps(recipe.steps)],
        ["Form", recipe.output_form],
        ["Principles", recipe.design_principles?.join("; ")],
        ["Material", `mass ${amount(artifact.mass)}, utility ${artifact.utility.toFixed(2)}`],
        [
          "Geometry",
          quiet(geometry.map((value, at) => `${words(film.geometry[at])} ${amount(value)}`).join(", ")),
        ],
      ]),
    ),
    controllerSection(artifact, installs),
    lineageSection(artifact, installs),
    creditSection(artifact),
  ];
}
