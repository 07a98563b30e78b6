// What moves on the map: weather, artifacts, agents with their trails, and the selection.

const TRAIL_TICKS = 18;
const FLASH_TICKS = 14;
const WARNING_TICKS = 30;
const HEALTH_STEPS = 8;
const sprites = new Map();

const artifactRadius = () => Math.max(3.4, camera.cell * 0.6);
const agentRadius = () => Math.max(1.9, camera.cell * 0.29);

function circle(pen, [left, top], radius) {
  pen.moveTo(left + radius, top);
  pen.arc(left, top, radius, 0, 2 * Math.PI);
}

function ring(pen, center, radius, color, alpha = 1, lineWidth = 1.5) {
  Object.assign(pen, { strokeStyle: color, globalAlpha: alpha, lineWidth });
  pen.beginPath();
  circle(pen, center, radius);
  pen.stroke();
  pen.globalAlpha = 1;
}

/** A diamond in its leading service's colour, which hollows out as health falls. An invention has a rim. */
function artifactSprite(color, invented, health) {
  const radius = artifactRadius() * devicePixelRatio;
  const hollow = 1 - Math.round(health * HEALTH_STEPS) / HEALTH_STEPS;
  const key = [color, invented, hollow, radius].join();
  if (!sprites.has(key)) {
    if (sprites.size > 500) sprites.clear();
    const half = Math.ceil(2.2 * radius);
    const pen = new OffscreenCanvas(2 * half, 2 * half).getContext("2d");
    const diamond = (share, fillStyle) => {
      pen.fillStyle = fillStyle;
      pen.fillRect(
        -share * radius * 0.707,
        -share * radius * 0.707,
        share * radius * 1.414,
        share * radius * 1.414,
      );
    };
    pen.translate(half, half);
    pen.rotate(Math.PI / 4);
    Object.assign(pen, { shadowColor: color, shadowBlur: color === film.idle ? 0 : radius * (1 - hollow) });
    diamond(invented ? 1.55 : 1.15, invented ? "#fff" : NIGHT);
    pen.shadowBlur = 0;
    diamond(1.15, NIGHT);
    diamond(0.92, color);
    diamond(0.78 * hollow, NIGHT);
    sprites.set(key, pen.canvas.transferToImageBitmap());
  }
  return sprites.get(key);
}

function drawArtifacts(pen) {
  const live = shownArtifacts().filter(isLive);
  for (const artifact of live.sort((one, other) => isInvention(one) - isInvention(other))) {
    const { color, health } = bodyOf(artifact);
    const sprite = artifactSprite(color, isInvention(artifact), health);
    const side = sprite.width / devicePixelRatio;
    const center = camera.project(artifact.x, artifact.y);
    pen.drawImage(sprite, center[0] - side / 2, center[1] - side / 2, side, side);
    const age = (view.time - (artifact.invented ?? Infinity)) / FLASH_TICKS;
    if (age > 0 && age < 1) ring(pen, center, artifactRadius() * (1.5 + 4 * age), "#fff", 1 - age, 2);
  }
}

function drawTrails(pen, agents, ticks, color, lineWidth) {
  const bands = 3;
  Object.assign(pen, { strokeStyle: color, lineWidth, lineJoin: "bevel" });
  for (let band = 0; band < bands; band++) {
    const newest = view.time - (band * ticks) / bands;
    const oldest = Math.max(0, newest - ticks / bands);
    if (newest <= 0) break;
    pen.beginPath();
    for (const agent of agents) {
      pen.moveTo(...camera.project(...positionOf(agent, newest)));
      for (let tick = Math.floor(newest); tick > oldest; tick--)
        pen.lineTo(...camera.project(...positionOf(agent, tick)));
      pen.lineTo(...camera.project(...positionOf(agent, oldest)));
    }
    pen.globalAlpha = (agents.length > 1 ? 0.36 : 0.95) * (1 - band / bands);
    pen.stroke();
  }
  pen.globalAlpha = 1;
}

function drawAgents(pen, agents) {
  for (const [fillStyle, radius] of [
    [NIGHT, agentRadius() + 1],
    ["#fff", agentRadius()],
  ]) {
    pen.fillStyle = fillStyle;
    for (const agent of agents) {
      pen.beginPath();
      circle(pen, camera.project(...positionOf(agent, view.time)), radius);
      pen.fill();
    }
  }
}

/** The disturbance that has just fallen or is about to, with its age in ticks, which is negative until it does. */
function currentStrike() {
  const { strikes } = view.reel;
  const next = countWhile(strikes, ({ tick }) => tick < view.tick);
  const strike = [strikes[next - 1], strikes[next]].find(
    (one) => one && view.tick - one.tick <= film.strike_ticks && one.tick - view.tick < WARNING_TICKS,
  );
  return strike && { ...strike, ...film.disturbances[strike.kind], age: view.time - strike.tick - 1 };
}

function drawWeather(pen, strike) {
  const center = camera.project(strike.x, strike.y);
  const radius = strike.radius * camera.cell;
  if (strike.age < 0) {
    pen.setLineDash([6, 7]);
    ring(pen, center, radius, "#ffc857", 1 + (0.6 * strike.age) / WARNING_TICKS, 2);
    pen.setLineDash([]);
    return;
  }
  const share = strike.age / film.strike_ticks;
  const wash = pen.createRadialGradient(...center, 0, ...center, 1.6 * radius);
  wash.addColorStop(0, "#ff5a4fa0");
  wash.addColorStop(1, "#ff5a4f00");
  Object.assign(pen, { fillStyle: wash, globalAlpha: 1 - share });
  pen.fillRect(0, 0, camera.width, camera.height);
  ring(pen, center, radius * Math.min(1, 0.05 + 2 * share) ** 0.5, "#ff6b61", 1 - share ** 2, 2.5);
}

/** Everything away from the selection is shaded, so that it can be found in a crowd. */
function spotlight(pen, center, radius) {
  const shade = pen.createRadialGradient(...center, 2 * radius, ...center, 7 * radius);
  shade.addColorStop(0, `${NIGHT}00`);
  shade.addColorStop(1, `${NIGHT}73`);
  pen.fillStyle = shade;
  pen.fillRect(0, 0, camera.width, camera.height);
  ring(pen, center, radius, NIGHT, 1, 6);
  ring(pen, center, radius, "#7cc4ff", 1, 2.5);
}

function drawSelection(pen, thing) {
  if (isAgent(thing)) {
    if (!view.reel.positions) return;
    spotlight(pen, camera.project(...positionOf(thing, view.time)), agentRadius() + 6);
    drawTrails(pen, [thing], 5 * TRAIL_TICKS, "#7cc4ff", 2.5);
    return;
  }
  const center = camera.project(thing.x, thing.y);
  spotlight(pen, center, 1.6 * artifactRadius() + 4);
  Object.assign(pen, { strokeStyle: "#7cc4ff", lineWidth: 2 });
  pen.beginPath();
  for (const relative of [...parentsOf(thing), ...childrenOf(thing)]) {
    pen.moveTo(...center);
    pen.lineTo(...camera.project(relative.x, relative.y));
  }
  pen.stroke();
}

function drawMap() {
  const canvas = byId("map");
  const [width, height] = [camera.width, camera.height].map((side) =>
    Math.max(1, Math.round(side * devicePixelRatio)),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.drawImage(landImage(width, height), 0, 0);
  pen.scale(width / camera.width, height / camera.height);
  pen.rect(...camera.project(-0.5, -0.5), film.width * camera.cell, film.height * camera.cell);
  pen.clip();
  const agents = view.layers.has("agents") ? shownAgents() : [];
  const strike = currentStrike();
  if (strike) drawWeather(pen, strike);
  if (view.layers.has("trails")) drawTrails(pen, agents, TRAIL_TICKS, "#fff", Math.max(1, camera.cell / 8));
  if (view.layers.has("artifacts")) drawArtifacts(pen);
  drawAgents(pen, agents);
  if (view.selected) drawSelection(pen, view.selected);
}
