// Which part of the world the canvas shows.

const MAX_CELL = 64;

const camera = {
  width: 1,
  height: 1,
  zoom: 1,
  center: [film.width / 2, film.height / 2],

  /** In CSS pixels, as are all the camera's lengths. */
  get cell() {
    return Math.min(this.width / film.width, this.height / film.height) * this.zoom;
  },

  /** The middle of a cell, on the canvas. */
  project(x, y) {
    const { cell, center } = this;
    return [this.width / 2 + (x + 0.5 - center[0]) * cell, this.height / 2 + (y + 0.5 - center[1]) * cell];
  },

  unproject(left, top) {
    const { cell, center } = this;
    return [center[0] + (left - this.width / 2) / cell, center[1] + (top - this.height / 2) / cell];
  },

  pan(across, down) {
    const within = (at, extent, room) => {
      const half = Math.min(extent, room / this.cell) / 2;
      return clamp(at, half, extent - half);
    };
    this.center = [
      within(this.center[0] - across / this.cell, film.width, this.width),
      within(this.center[1] - down / this.cell, film.height, this.height),
    ];
  },

  /** The point under (left, top) stays where it is. */
  magnify(factor, left = this.width / 2, top = this.height / 2) {
    const [x, y] = this.unproject(left, top);
    this.zoom = Math.max(1, this.zoom * Math.min(factor, MAX_CELL / this.cell));
    const [movedLeft, movedTop] = this.project(x - 0.5, y - 0.5);
    this.pan(left - movedLeft, top - movedTop);
  },
};
