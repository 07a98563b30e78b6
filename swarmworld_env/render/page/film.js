// The stored run, unpacked. Tick t is the world after t ticks, so what happened on tick e shows from e + 1.

/** How many of the leading items pass the test, given that those which pass come first. */
function countWhile(items, test) {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

const before = (items, tick) =>
  items.slice(
    0,
    countWhile(items, (item) => item.tick < tick),
  );

/** An array sampled at some ticks. Each sample is stored as its difference from the one before. */
class Samples {
  constructor({ ticks, size, bytes, offset }, buffer) {
    this.ticks = ticks;
    this.size = size;
    this.values = new (bytes === 1 ? Uint8Array : Uint16Array)(buffer, offset, ticks.length * size);
    for (let at = size; at < this.values.length; at++) this.values[at] += this.values[at - size];
  }

  index(tick) {
    return Math.max(0, countWhile(this.ticks, (sampled) => sampled <= tick) - 1);
  }

  row(index) {
    return this.values.subarray(index * this.size, (index + 1) * this.size);
  }

  at(tick) {
    return this.row(this.index(tick));
  }
}

async function unpack(text) {
  const binary = atob(text);
  const packed = new Uint8Array(binary.length);
  for (let at = 0; at < packed.length; at++) packed[at] = binary.charCodeAt(at);
  const buffer = await new Response(
    new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).arrayBuffer();
  const start = new DataView(buffer).getUint32(buffer.byteLength - 4, true);
  const data = JSON.parse(
    new TextDecoder().decode(new Uint8Array(buffer, start, buffer.byteLength - 4 - start)),
  );
  for (const reel of data.reels) {
    for (const [name, packing] of Object.entries(reel.samples)) reel[name] = new Samples(packing, buffer);
  }
  return data;
}

const film = await unpack(byId("film").textContent).catch((error) => {
  byId("status").textContent =
    `This page cannot open its run (${error.message}). It is damaged, or the browser is too old.`;
  throw error;
});
const SERVICES = film.services.length;
const things = new Map();
film.agents.forEach((agent, index) => things.set(agent.id, Object.assign(agent, { index })));
film.artifacts.forEach((artifact, row) => things.set(artifact.id, Object.assign(artifact, { row })));
const isAgent = (thing) => "index" in thing;
const depositAt = new Map(film.deposits.map((cell, deposit) => [cell, deposit]));
const programs = new Map(film.programs.map((program) => [`${program.member} ${program.id}`, program]));
const programOf = (artifact, id) => programs.get(`${artifact.member} ${id}`);

/** What the viewer is looking at. `time` runs smoothly between ticks; `member` is null for all of them. */
const view = {
  reel: film.reels[0],
  time: 0,
  member: null,
  selected: null,
  field: null,
  layers: new Set(["terrain", "resources", "agents", "trails", "artifacts"]),
  get tick() {
    return Math.floor(this.time);
  },
  get shownMember() {
    return this.reel.member ?? this.member;
  },
};

const inShownWorld = (member) => view.shownMember === null || member === view.shownMember;
const isShown = ({ index, removed }) => inShownWorld(index) && view.tick < (removed ?? Infinity);
const shownAgents = () => (view.reel.positions ? film.agents.filter(isShown) : []);
const shownArtifacts = () => film.artifacts.filter(({ member }) => inShownWorld(member));
const endOf = (artifact) => view.reel.endings[artifact.row] ?? Infinity;
const isLive = (artifact) => artifact.built < view.tick && view.tick <= endOf(artifact);
const isInvention = (artifact) => artifact.invented !== null && artifact.invented < view.tick;
const nameOf = (artifact) => artifact.design.name?.trim() || artifact.id;
const artifactLink = (id) => (things.has(id) ? link(id, nameOf(things.get(id))) : id);

function positionOf(agent, time) {
  const { ticks, size, values } = view.reel.positions;
  const sample = view.reel.positions.index(time);
  const next = Math.min(sample + 1, ticks.length - 1);
  const share = (time - ticks[sample]) / (ticks[next] - ticks[sample] || 1);
  const [from, to] = [sample * size + 2 * agent.index, next * size + 2 * agent.index];
  return [
    values[from] + (values[to] - values[from]) * share,
    values[from + 1] + (values[to + 1] - values[from + 1]) * share,
  ];
}

/** An artifact's health and services at its latest sample. Until its first, it is whole and idle. */
function bodyOf(artifact) {
  const { bodies } = artifact.ended === null ? view.reel : film.reels[0];
  const sample = bodies.index(Math.min(view.tick, endOf(artifact)));
  const measured = bodies.ticks[sample] > artifact.built ? bodies.ticks[sample] : null;
  const at = sample * bodies.size + artifact.row * (SERVICES + 1);
  const services = film.services.map((_, service) => bodies.values[at + 1 + service] / film.unit);
  const highest = Math.max(...services);
  const color = highest < film.faintest ? film.idle : film.services[services.indexOf(highest)].color;
  return {
    measured,
    health: measured === null ? 1 : bodies.values[at] / film.unit,
    services,
    highest,
    color,
  };
}

/** The shown world's part of a sample. A reel of isolated members has one more world, for all of them together. */
function worldPart(samples, sample = samples.index(view.tick)) {
  const { worlds } = view.reel;
  const size = samples.size / worlds;
  const world = worlds === 1 ? 0 : (view.member ?? worlds - 1);
  return samples.row(sample).subarray(world * size, (world + 1) * size);
}

function scoreAt(sample) {
  const [frontier, best, resilience, ...coverage] = Array.from(
    worldPart(view.reel.scores, sample),
    (value) => value / film.unit,
  );
  return { frontier, best, resilience, coverage };
}

const parentsOf = (artifact) => artifact.parents.map((id) => things.get(id)).filter(Boolean);
const childrenOf = (artifact) =>
  film.artifacts.filter(({ parents, built }) => built < view.tick && parents.includes(artifact.id));
