// The frontier and the coverage of each service, bright up to the cursor and faint beyond it.

const CHART_POINTS = 400;
let charts = [];

const reelShare = (tick) => (tick - view.reel.first) / Math.max(1, view.reel.last - view.reel.first);

/** The first line is the chart's headline figure. */
function makeChart(id, title, note, lines) {
  const { ticks } = view.reel.scores;
  const stride = Math.ceil(ticks.length / CHART_POINTS);
  const points = ticks.flatMap((tick, sample) =>
    sample % stride === 0 || sample === ticks.length - 1 ? [[reelShare(tick), scoreAt(sample)]] : [],
  );
  const highest = Math.max(...lines.flatMap(({ read }) => points.map(([, score]) => read(score))));
  const top = Math.max(0.1, Math.ceil(highest * 10) / 10);
  const paths = () =>
    lines.toReversed().map(({ read, color, width }) => {
      const steps = points.map(
        ([share, score]) => `${share.toFixed(4)} ${(1 - read(score) / top).toFixed(4)}`,
      );
      return svg("path", { d: `M${steps.join("L")}`, stroke: color, "stroke-width": width });
    });
  const past = svg("rect", { x: 0, y: -1, height: 3 });
  const cursor = svg("line", { y1: 0, y2: 1, stroke: "#98a2b3" });
  const plot = svg(
    "svg",
    { viewBox: "0 0 1 1", preserveAspectRatio: "none", role: "img", "aria-label": title },
    svg("clipPath", { id: `${id}-past` }, past),
    svg("g", { class: "ahead" }, paths()),
    svg("g", { "clip-path": `url(#${id}-past)` }, paths()),
    cursor,
  );
  plot.onpointerdown = plot.onpointermove = (event) => {
    const { left, width } = plot.getBoundingClientRect();
    const { first, last } = view.reel;
    if (event.buttons) seek(Math.round(first + ((event.clientX - left) / width) * (last - first)));
  };
  const value = el("b");
  const aside = el("small");
  const scale = el("small", {}, top.toFixed(1));
  return {
    figure: el(
      "figure",
      { id },
      el("figcaption", {}, title),
      value,
      aside,
      el("div", { class: "plot" }, scale, plot),
    ),
    follow(score) {
      const share = reelShare(view.time);
      past.setAttribute("width", share);
      fill(cursor, { x1: share, x2: share }, []);
      value.textContent = lines[0].read(score).toFixed(3);
      aside.textContent = note(score);
    },
  };
}

function buildCharts() {
  const pooled = film.isolated && view.shownMember === null ? ", pooled" : "";
  const best = { read: (score) => score.best, color: "#7cc4ff", width: 1.2 };
  const frontier = { read: (score) => score.frontier, color: "#eef1f6", width: 2.2 };
  charts = [
    view.reel.positions
      ? makeChart(
          "frontier",
          `Discovery frontier${pooled}`,
          (score) => `best live ${score.best.toFixed(2)}`,
          [frontier, best],
        )
      : makeChart("frontier", "Best live artifact", () => "performance", [{ ...best, width: 2.2 }]),
    makeChart("coverage", `Service coverage${pooled}`, () => "balanced", [
      { ...frontier, read: (score) => score.resilience },
      ...film.services.map(({ color }, service) => ({
        read: (score) => score.coverage[service],
        color,
        width: 1.2,
      })),
    ]),
  ];
  byId("charts").replaceChildren(...charts.map(({ figure }) => figure));
}
