// Playing, pausing and seeking.

const LONGEST_FRAME = 0.25; // seconds; a hidden tab should not skip ahead
let playing = null;

function seek(time) {
  view.time = clamp(time, view.reel.first, view.reel.last);
  redraw();
}

function play(on) {
  cancelAnimationFrame(playing);
  playing = null;
  byId("play").setAttribute("aria-label", on ? "Pause" : "Play");
  if (!on) return seek(view.tick);
  if (view.time >= view.reel.last) seek(view.reel.first);
  let then = null;
  const step = (now) => {
    seek(view.time + Math.min(LONGEST_FRAME, (now - (then ?? now)) / 1000) * byId("speed").value);
    then = now;
    if (view.time >= view.reel.last) play(false);
    else playing = requestAnimationFrame(step);
  };
  playing = requestAnimationFrame(step);
}

function buildTimeline() {
  const { first, last, origin, strikes } = view.reel;
  Object.assign(byId("cursor"), { min: first - origin, max: last - origin });
  const mark = (kind, tick, label, tint, thing) => {
    const title = `${label}, tick ${tick - origin}`;
    const button = el("button", { class: kind, title, "aria-label": title, tabindex: -1, "--tint": tint });
    button.style.left = `${100 * reelShare(tick + 1)}%`;
    button.onclick = () => {
      if (thing) select(thing);
      seek(tick + 1);
    };
    return button;
  };
  const inventions = shownArtifacts().filter(
    ({ invented }) => invented !== null && invented >= first && invented < last,
  );
  byId("marks").replaceChildren(
    ...strikes.map(({ tick, kind }) => mark("strike", tick, film.disturbances[kind].name, "")),
    ...inventions.map((one) =>
      mark(
        "invention",
        one.invented,
        `Invention: ${nameOf(one)}`,
        film.services[one.invented_for].color,
        one,
      ),
    ),
  );
}

function showTime() {
  const { last, origin } = view.reel;
  byId("cursor").value = view.tick - origin;
  byId("cursor").style.setProperty("--done", `${100 * reelShare(view.tick)}%`);
  patch(byId("clock"), ["tick ", el("b", {}, view.tick - origin), ` / ${last - origin}`]);
  const strike = currentStrike();
  const wait = strike && strike.tick + 1 - view.tick;
  const text = !strike ? "" : wait > 0 ? `${strike.name} in ${wait} tick${wait > 1 ? "s" : ""}` : strike.name;
  Object.assign(byId("alert"), { hidden: !strike, textContent: text, className: wait > 0 ? "coming" : "" });
}

function listenToTime() {
  byId("play").onclick = () => play(playing === null);
  byId("cursor").oninput = ({ target }) => seek(view.reel.origin + Number(target.value));
  // A clicked button would otherwise keep the focus, and with it the space bar.
  document.addEventListener("click", ({ detail, target }) => detail && target.closest("button")?.blur());
  document.addEventListener("keydown", (event) => {
    if (event.target.matches("#find, select") || event.ctrlKey || event.metaKey || event.altKey) return;
    const stride = event.shiftKey ? 10 : 1;
    const action = {
      " ": event.target.matches("button") ? null : () => play(playing === null),
      ArrowLeft: () => seek(view.tick - stride),
      ArrowRight: () => seek(view.tick + stride),
      Home: () => seek(view.reel.first),
      End: () => seek(view.reel.last),
      Escape: () => select(null),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });
}
