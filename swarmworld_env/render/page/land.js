// The ground: terrain, a field, deposits and facilities. It is redrawn only when one of them changes.

const NIGHT = "#0d1117";
const TERRAIN_LIGHT = 0.52; // dimmed, so that agents and artifacts stand out
const land = { canvas: document.createElement("canvas"), key: "" };
const channels = (color) => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
const blend = (from, to, share) => from.map((value, channel) => value + (to[channel] - value) * share);
const dimmed = (color, light = TERRAIN_LIGHT) => blend(channels(NIGHT), channels(color), light);

/** A field's colours from its lowest value to its highest: night, the scenario's colour, then paler. */
function ramp(field, share) {
  const color = channels(field.color);
  return share < 0.7
    ? blend(channels(NIGHT), color, share / 0.7)
    : blend(color, [255, 255, 255], (share - 0.7) * 1.6);
}

/** The shown field as 0 to 255 over its range, at the cells where it was sampled. */
function fieldPlane() {
  const { daylight, fields, field_grid: grid } = view.reel;
  const size = grid[0] * grid[1];
  if (film.fields[view.field].day_cycle) return new Uint8Array(size).fill(daylight.at(view.tick)[view.field]);
  return worldPart(fields).subarray(view.field * size, (view.field + 1) * size);
}

function fieldAt(x, y) {
  const [width, height] = view.reel.field_grid;
  const [low, high] = film.fields[view.field].range;
  const level =
    fieldPlane()[Math.floor((y * height) / film.height) * width + Math.floor((x * width) / film.width)];
  return low + ((high - low) * level) / 255;
}

/** A picture with a pixel for each code. */
function bitmap(codes, width, palette) {
  const image = new ImageData(width, codes.length / width);
  const pixels = palette.map((color) => [...color, 255]);
  codes.forEach((code, cell) => image.data.set(pixels[code], 4 * cell));
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function drawSurface(pen, terrain) {
  const light = view.layers.has("terrain") ? TERRAIN_LIGHT : 0;
  const field = film.fields[view.field];
  const image = field
    ? bitmap(
        fieldPlane(),
        view.reel.field_grid[0],
        Array.from({ length: 256 }, (_, level) => ramp(field, level / 255)),
      )
    : bitmap(
        terrain,
        film.width,
        film.terrains.map(({ color }) => dimmed(color, light)),
      );
  pen.imageSmoothingEnabled = Boolean(field);
  pen.drawImage(image, 0, 0, film.width, film.height);
}

function eachVisibleCell(visit) {
  const [west, north] = camera.unproject(0, 0).map((at) => Math.max(0, Math.floor(at)));
  const [east, south] = camera.unproject(camera.width, camera.height);
  for (let y = north; y < Math.min(film.height, south); y++) {
    for (let x = west; x < Math.min(film.width, east); x++) visit(y * film.width + x, x, y);
  }
}

function drawBorders(pen, terrain) {
  pen.beginPath();
  eachVisibleCell((cell, x, y) => {
    if (x && terrain[cell] !== terrain[cell - 1]) (pen.moveTo(x, y), pen.lineTo(x, y + 1));
    if (y && terrain[cell] !== terrain[cell - film.width]) (pen.moveTo(x, y), pen.lineTo(x + 1, y));
  });
  pen.strokeStyle = view.field === null ? "#0d111755" : "#ffffff40";
  pen.lineWidth = 1 / camera.cell;
  pen.stroke();
}

function drawDeposits(pen) {
  const stock = worldPart(view.reel.stock);
  const paths = film.resources.map(() => new Path2D());
  eachVisibleCell((cell, x, y) => {
    const deposit = depositAt.get(cell);
    if (!stock[deposit]) return;
    const radius = 0.18 * Math.sqrt(stock[deposit] / 255);
    paths[film.deposit_resources[deposit]].roundRect(
      x + 0.5 - radius,
      y + 0.5 - radius,
      2 * radius,
      2 * radius,
      radius,
    );
  });
  pen.globalAlpha = view.field === null ? 0.8 : 0.45;
  paths.forEach((path, code) => {
    pen.fillStyle = film.resources[code].color;
    pen.fill(path);
  });
  pen.globalAlpha = 1;
}

function drawFacilities(pen) {
  const side = Math.max(6, camera.cell * 0.94);
  pen.font = `700 ${side * 0.72}px sans-serif`;
  pen.textAlign = "center";
  for (const { x, y, color, ink, letter } of film.stations) {
    const [left, top] = camera.project(x, y);
    pen.fillStyle = color;
    pen.beginPath();
    pen.roundRect(left - side / 2, top - side / 2, side, side, side / 6);
    pen.fill();
    pen.fillStyle = ink;
    if (side >= 9) pen.fillText(letter, left, top + side * 0.26);
  }
}

function landImage(width, height) {
  const { reel, tick, field, layers } = view;
  const shown = [reel.terrain.index(tick), layers.has("resources") && reel.stock.index(tick), field];
  if (field !== null) shown.push(reel.fields.index(tick), fieldAt(0, 0));
  const key = [
    reel.name,
    view.member,
    width,
    height,
    camera.zoom,
    camera.center,
    layers.has("terrain"),
    shown,
  ].join();
  if (key === land.key) return land.canvas;
  land.key = key;
  const pen = Object.assign(land.canvas, { width, height }).getContext("2d");
  const terrain = reel.terrain.at(tick);
  pen.scale(width / camera.width, height / camera.height);
  pen.save();
  pen.translate(...camera.project(-0.5, -0.5));
  pen.scale(camera.cell, camera.cell);
  drawSurface(pen, terrain);
  if (camera.cell >= 3 && layers.has("terrain")) drawBorders(pen, terrain);
  if (camera.cell >= 2 && layers.has("resources")) drawDeposits(pen);
  pen.restore();
  if (layers.has("terrain")) drawFacilities(pen);
  return land.canvas;
}
