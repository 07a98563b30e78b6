// Clicking, hovering, dragging and zooming on the map.

const REACH = 14; // CSS pixels
const DRAG = 5;

/** The agents and artifacts at the nearest occupied spot, artifacts first. */
function thingsAt(left, top) {
  const artifacts = view.layers.has("artifacts") ? shownArtifacts().filter(isLive) : [];
  const agents = view.layers.has("agents") ? shownAgents() : [];
  const near = [...artifacts, ...agents]
    .map((thing) => {
      const [x, y] = camera.project(...(isAgent(thing) ? positionOf(thing, view.time) : [thing.x, thing.y]));
      return { thing, distance: Math.hypot(x - left, y - top) };
    })
    .filter(({ distance }) => distance <= Math.max(REACH, camera.cell * 0.6));
  const nearest = Math.min(...near.map(({ distance }) => distance));
  return near.filter(({ distance }) => distance <= nearest + 0.01).map(({ thing }) => thing);
}

function describeSpot(left, top, here) {
  const [x, y] = camera.unproject(left, top).map(Math.floor);
  if (x < 0 || y < 0 || x >= film.width || y >= film.height) return "";
  const cell = y * film.width + x;
  const lines = here.slice(0, 4).map((thing) => (isAgent(thing) ? thing.id : nameOf(thing)));
  if (here.length > 1) lines.push(`${here.length} here: click again for the next`);
  const station = film.stations.find((one) => one.x === x && one.y === y);
  lines.push(`${station?.name ?? film.terrains[view.reel.terrain.at(view.tick)[cell]].name} (${x}, ${y})`);
  const deposit = depositAt.get(cell);
  if (deposit !== undefined) {
    const share = Math.round(worldPart(view.reel.stock)[deposit] / 2.55);
    lines.push(`${film.resources[film.deposit_resources[deposit]].name}, ${share}% full`);
  }
  if (view.field !== null) lines.push(`${film.fields[view.field].name} ${fieldAt(x, y).toFixed(2)}`);
  return lines.join("\n");
}

function showTip(left, top) {
  const here = thingsAt(left, top);
  const tip = byId("tip");
  tip.textContent = describeSpot(left, top, here);
  tip.hidden = !tip.textContent;
  const shift = (at, room) => (at > room / 2 ? "calc(-100% - 12px)" : "12px");
  const translate = `${shift(left, camera.width)} ${shift(top, camera.height)}`;
  Object.assign(tip.style, { left: `${left}px`, top: `${top}px`, translate });
  byId("map").style.cursor = here.length ? "pointer" : camera.zoom > 1 ? "grab" : "";
}

function listenToMap() {
  const canvas = byId("map");
  let press = null;
  const zoom = (...how) => {
    camera.magnify(...how);
    canvas.classList.toggle("zoomed", camera.zoom > 1);
    redraw();
  };
  canvas.onpointerdown = (event) => {
    press = { left: event.offsetX, top: event.offsetY, dragged: false };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = ({ offsetX: left, offsetY: top, pointerType }) => {
    if (press && (press.dragged || Math.hypot(left - press.left, top - press.top) > DRAG)) {
      camera.pan(left - press.left, top - press.top);
      press = { left, top, dragged: true };
      byId("tip").hidden = true;
      redraw();
    } else if (pointerType === "mouse") showTip(left, top);
  };
  canvas.onpointerup = (event) => {
    if (press && !press.dragged) {
      const here = thingsAt(event.offsetX, event.offsetY);
      select(here[(here.indexOf(view.selected) + 1) % here.length] ?? null);
    }
    press = null;
  };
  canvas.onpointercancel = () => (press = null);
  canvas.onpointerleave = () => (byId("tip").hidden = true);
  canvas.onwheel = (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
  };
  byId("zoom-in").onclick = () => zoom(1.6);
  byId("zoom-out").onclick = () => zoom(1 / 1.6);
  new ResizeObserver(([{ contentRect }]) => {
    Object.assign(camera, { width: Math.max(1, contentRect.width), height: Math.max(1, contentRect.height) });
    camera.pan(0, 0);
    drawMap();
  }).observe(canvas);
}
