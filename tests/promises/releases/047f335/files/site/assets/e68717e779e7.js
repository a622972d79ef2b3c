"use strict";
{
// The cars on the circuit. A place is a distance along the road and an offset to its outside.

const CAR = { length: 70, width: 42 };
const NOWHERE = { distance: 0, offset: 0 };
const CAMERA_MARGIN = 140;
const SMALLEST_READABLE = 0.35;
const ROAD_STEP = 2;

function svgElement(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

class Circuit {
  constructor(replay) {
    this.replay = replay;
    this.svg = document.querySelector("#circuit");
    this.road = this.svg.querySelector("#road");
    this.trail = this.svg.querySelector("#trail");
    this.advice = this.svg.querySelector("#advice");
    this.cars = [...this.svg.querySelectorAll(".car")];
    this.roadPoints = new Map();
    this.roadScale = this.road.getTotalLength() / replay.length;
    const { x, y, width, height } = this.svg.viewBox.baseVal;
    this.whole = { x, y, width, height };
    this.following = this.svg.clientWidth / width < SMALLEST_READABLE;
    this.animation = 0;
  }

  // Shows a frame. If there is a `duration`, its car takes that many milliseconds over its route.
  show(frame, duration) {
    cancelAnimationFrame(this.animation);
    const places = this.park(frame.cars.map((index) => this.replay.cars[index].spot));
    places.forEach((place, seat) => this.put(seat, place));
    const route = frame.route.map((spot) => this.middle(spot));
    const watched = places[frame.seat] ?? places.find(Boolean) ?? NOWHERE;
    const better = frame.better.map((spot) => this.middle(spot));
    this.drawTrail(frame, route, watched);
    this.drawAdvice(frame, route, better);
    this.aim(...(better.length ? [...route, ...better] : [watched]));
    if (duration)
      this.drive(frame.seat, [...route.slice(0, -1), watched], duration);
  }

  middle(spot) {
    const [distance, offset] = this.replay.spots[spot];
    return { distance, offset, scale: 1 };
  }

  // Cars that share a spot stand on a grid, and shrink if they must.
  park(spots) {
    return spots.map((spot, seat) => {
      if (spot === null) return null;
      const [distance, offset, length, width] = this.replay.spots[spot];
      const sharing = [...spots.keys()].filter((other) => spots[other] === spot);
      const rows = Math.min(sharing.length, Math.max(Math.round(width / CAR.width), 2));
      const columns = Math.ceil(sharing.length / rows);
      const fit = Math.min(width / rows / CAR.width, Math.max(length, 70) / columns / CAR.length);
      const scale = Math.min(1.25, fit);
      const nth = sharing.indexOf(seat);
      return {
        distance: distance + ((columns - 1) / 2 - Math.floor(nth / rows)) * CAR.length * scale,
        offset: offset + ((nth % rows) - (rows - 1) / 2) * (width / rows),
        scale,
      };
    });
  }

  // The nth point of the road's middle line. They are kept, since a browser is slow to find them.
  roadPoint(n) {
    if (!this.roadPoints.has(n)) {
      const { length } = this.replay;
      const along = (n * ROAD_STEP + 2 * length) % length;
      this.roadPoints.set(n, this.road.getPointAtLength(along * this.roadScale));
    }
    return this.roadPoints.get(n);
  }

  locate({ distance, offset }) {
    const n = Math.round(distance / ROAD_STEP);
    const [here, ahead] = [this.roadPoint(n), this.roadPoint(n + 1)];
    const angle = Math.atan2(ahead.y - here.y, ahead.x - here.x);
    return { x: here.x - offset * Math.sin(angle), y: here.y + offset * Math.cos(angle), angle };
  }

  // From one place to another, the shorter way round.
  gap(from, to) {
    const ahead = to.distance - from.distance;
    return ahead - this.replay.length * Math.round(ahead / this.replay.length);
  }

  // The place at `part`, from 0 to 1, of the way over a route.
  along(route, part) {
    const leg = Math.min(Math.floor(part * (route.length - 1)), route.length - 2);
    const [from, to] = [route[leg], route[leg + 1]];
    const done = part * (route.length - 1) - leg;
    const swerve = done * done * (3 - 2 * done);
    return {
      distance: from.distance + this.gap(from, to) * done,
      offset: from.offset + (to.offset - from.offset) * swerve,
      scale: from.scale + (to.scale - from.scale) * done,
    };
  }

  put(seat, place) {
    const car = this.cars[seat];
    car.classList.toggle("gone", !place);
    if (!place) return;
    const { x, y, angle } = this.locate(place);
    const [chassis, number] = car.children;
    car.setAttribute("transform", `translate(${x} ${y}) scale(${place.scale})`);
    chassis.setAttribute("transform", `rotate(${(angle * 180) / Math.PI})`);
    number.setAttribute("transform", `translate(${-7 * Math.cos(angle)} ${-7 * Math.sin(angle)})`);
  }

  drive(seat, route, duration) {
    const began = performance.now();
    const move = () => {
      const part = Math.min((performance.now() - began) / duration, 1);
      const place = this.along(route, (1 - Math.cos(Math.PI * part)) / 2);
      this.put(seat, place);
      this.aim(place);
      if (part < 1) this.animation = requestAnimationFrame(move);
    };
    move();
  }

  circle(place, r, name) {
    const { x, y } = this.locate(place);
    return svgElement("circle", { cx: x, cy: y, r, class: name });
  }

  // A line over a route, on a wider one that sets it off from any color.
  line(route, kind) {
    if (route.length < 2) return [];
    const samples = (route.length - 1) * Math.max(Math.round(120 / route.length), 4);
    const points = Array.from({ length: samples + 1 }, (_, n) => {
      const { x, y } = this.locate(this.along(route, n / samples));
      return `${x},${y}`;
    }).join(" ");
    return ["under", "over"].map((layer) =>
      svgElement("polyline", { points, class: `${kind} ${layer}` }),
    );
  }

  drawTrail(frame, route, end) {
    this.trail.replaceChildren(...this.line(route, "driven"));
    this.trail.setAttribute("class", frame.kind);
    this.trail.style.setProperty("--paint", this.replay.paints[frame.seat]);
    if (frame.kind === "setback") this.trail.append(this.circle(end, 52, "blow"));
    if (route.length) this.trail.append(this.circle(route[0], 10, "step"));
  }

  // At a mistake: the better route, and a mark at the end of it and of the route that was taken.
  drawAdvice(frame, route, better) {
    this.advice.replaceChildren();
    if (frame.kind !== "mistake" || !better.length) return;
    const marker = (place, name, sign) => {
      const { x, y } = this.locate(place);
      const mark = svgElement("g", { class: name, transform: `translate(${x} ${y})` });
      mark.append(svgElement("circle", { r: 20 }), svgElement("path", { d: sign }));
      return mark;
    };
    this.trail.prepend(...this.line(better, "better"));
    this.advice.append(
      marker(route.at(-1), "played", "M-8-8 8 8M8-8-8 8"),
      marker(better.at(-1), "better", "M-10 1-3 8 10-8"),
    );
  }

  // Points the camera at some places, or at the whole board.
  aim(...places) {
    const { whole } = this;
    const points = places.map((place) => this.locate(place));
    const [[x, across], [y, down]] = ["x", "y"].map((axis) => {
      const values = points.map((point) => point[axis]);
      const [least, most] = [Math.min(...values), Math.max(...values)];
      return [(least + most) / 2, most - least + CAMERA_MARGIN];
    });
    let { width, height } = whole;
    if (this.following) {
      const { clientWidth, clientHeight } = this.svg;
      const close = Math.min(2 * clientWidth, 0.6 * whole.width);
      const wanted = Math.max(close, across, (down * clientWidth) / clientHeight);
      width = Math.min(wanted, whole.width);
      height = Math.min((wanted * clientHeight) / clientWidth, whole.height);
    }
    const left = Math.max(whole.x, Math.min(x - width / 2, whole.x + whole.width - width));
    const top = Math.max(whole.y, Math.min(y - height / 2, whole.y + whole.height - height));
    this.svg.setAttribute("viewBox", `${left} ${top} ${width} ${height}`);
  }
}

// What lies around the circuit: dice, hands, chances and commentary. Text is only ever set as text.

// Where a die's pips are, on a grid of three by three.
const PIPS = new Map(
  Object.entries({ 1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568" }),
);

function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

function pieceElement({ kind, mark, name, paint, ink }) {
  const made = element("span", `piece ${kind}`, mark);
  if (kind === "die" && PIPS.has(mark)) {
    const pips = [..."012345678"].map((at) =>
      element("i", PIPS.get(mark).includes(at) ? "pip" : ""),
    );
    made.classList.add("pips");
    made.replaceChildren(...pips);
  }
  made.title = made.ariaLabel = name;
  made.role = "img";
  made.style.setProperty("--paint", paint);
  made.style.setProperty("--on-paint", ink);
  return made;
}

function noteElement({ kind, text, log }) {
  return element("div", kind, text, ...(log ? [element("pre", "", log)] : []));
}

class Table {
  constructor(replay) {
    this.replay = replay;
    this.drivers = [...document.querySelectorAll("#drivers li")];
    this.commentary = document.querySelector("#commentary");
    this.lines = []; // for each frame that the commentary has reached, its elements
    const dealt = replay.cars.some((car) => car.hand.length);
    document.querySelector("#drivers").classList.toggle("dealt", dealt);
  }

  show(at) {
    const frame = this.replay.frames[at];
    document.querySelector("#dice").replaceChildren(...this.pieces(frame.dice));
    Object.assign(document.querySelector("#caption"), {
      textContent: frame.text,
      className: frame.kind,
    });
    this.showDrivers(at);
    this.showCursor(at);
    this.showCommentary(at);
  }

  pieces(indices) {
    return indices.map((index) => pieceElement(this.replay.pieces[index]));
  }

  // The chances last known at a frame, and the next to be known.
  chancesAround(at) {
    const { chances } = this.replay;
    const known = Math.max(
      chances.findLastIndex(([from]) => from <= at),
      0,
    );
    return [chances[known], chances[known + 1] ?? chances[known]];
  }

  showDrivers(at) {
    const { frames, cars, ranks } = this.replay;
    const [[from, chances]] = this.chancesAround(at);
    this.drivers.forEach((driver, seat) => {
      const car = cars[frames[at].cars[seat]];
      const known = from <= at && car.spot !== null;
      const chance = known ? `${Math.round(100 * chances[seat])}%` : "";
      driver.classList.toggle("moving", seat === frames[at].mover);
      driver.classList.toggle("gone", car.spot === null);
      driver.querySelector(".chance").textContent =
        at === frames.length - 1 ? `#${ranks[seat]}` : chance;
      driver.querySelector(".status").textContent = car.status;
      driver.querySelector(".hand").replaceChildren(...this.pieces(car.hand));
    });
  }

  showCursor(at) {
    const cursor = document.querySelector("#cursor");
    const [[from, before], [until, after]] = this.chancesAround(at);
    const part = until > from ? Math.max((at - from) / (until - from), 0) : 0;
    cursor.style.left = `${(100 * at) / (this.replay.frames.length - 1)}%`;
    [...cursor.children].forEach((chip, seat) => {
      chip.style.bottom = `${100 * (before[seat] + (after[seat] - before[seat]) * part)}%`;
    });
  }

  // Only the lines that differ are added or removed, since a game may have thousands.
  showCommentary(at) {
    const { commentary, lines } = this;
    for (const line of lines.splice(at + 1).flat()) line.remove();
    while (lines.length <= at) {
      lines.push(this.linesOf(lines.length));
      commentary.append(...lines.at(-1));
    }
    const latest = commentary.lastElementChild;
    commentary.scrollTop = Math.min(latest.offsetTop, commentary.scrollHeight);
  }

  // A frame's line of commentary, after a heading if it begins a round.
  linesOf(index) {
    const { frames, paints } = this.replay;
    const { round, seat, text, kind, notes } = frames[index];
    const line = element("li", "event", element("div", kind, text), ...notes.map(noteElement));
    line.dataset.frame = index;
    if (seat !== null) line.style.setProperty("--paint", paints[seat]);
    const begins = round && round !== frames[index - 1].round;
    return begins ? [element("li", "round", `Round ${round}`), line] : [line];
  }
}

// Play, pause, step and scrub, by button, pointer and key.

const SPEEDS = [1, 2, 4, 0.5];
const PAUSE_MS = 800;
// Browsers limit how often a page may change its address.
const ADDRESS_DELAY_MS = 150;
const FRAME_DEFAULTS = { dice: [], route: [], better: [], kind: "plain", notes: [] };
const ICONS = { play: "M8 5v14l11-7z", pause: "M7 5h4v14H7zM13 5h4v14h-4z" };

const replay = JSON.parse(document.querySelector("#data").textContent);
replay.frames = replay.frames.map((frame) => ({ ...FRAME_DEFAULTS, ...frame }));
const circuit = new Circuit(replay);
const table = new Table(replay);
const last = replay.frames.length - 1;
const scrub = document.querySelector("#scrub");
const plot = document.querySelector("#plot");

let at = 0;
let speed = SPEEDS[0];
let timer = null;
let addressTimer = null;

function driveTime(frame) {
  if (!frame.route.length || frame.kind === "mistake") return 0;
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return 0;
  return Math.min(300 + 110 * frame.route.length, 1400) / speed;
}

function show(index, animated = false) {
  at = Math.max(0, Math.min(index, last));
  const frame = replay.frames[at];
  circuit.show(frame, animated ? driveTime(frame) : 0);
  table.show(at);
  scrub.value = at;
  document.querySelector("#round").textContent = frame.round ? `Round ${frame.round}` : "Start";
  for (const button of document.querySelectorAll("#mistakes button")) {
    button.ariaCurrent = Number(button.dataset.frame) === at;
  }
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", `#moment=${at}`), ADDRESS_DELAY_MS);
}

// The frame that the address names, as #moment=N or as #decision=N.
function addressedFrame() {
  const [, name, number] = location.hash.match(/^#(moment|decision)=(\d+)$/) ?? [];
  if (!name) return 0;
  return name === "moment" ? Number(number) : (replay.decisions[number] ?? last);
}

function showButtons() {
  document.querySelector("#play").ariaPressed = timer !== null;
  document.querySelector("#play path").setAttribute("d", timer === null ? ICONS.play : ICONS.pause);
  document.querySelector("#speed").textContent = `${speed}\u00d7`;
  document.querySelector("#follow").ariaPressed = circuit.following;
}

function pause() {
  clearTimeout(timer);
  timer = null;
  showButtons();
}

function playOn() {
  show(at === last ? 0 : at + 1, true);
  timer = at === last ? null : setTimeout(playOn, driveTime(replay.frames[at]) + PAUSE_MS / speed);
  showButtons();
}

function go(index, animated = false) {
  pause();
  show(index, animated);
}

const turnEnds = replay.chances.map(([frame]) => frame);

const actions = {
  first: () => go(0),
  back: () => go(at - 1),
  play: () => (timer === null ? playOn() : pause()),
  next: () => go(at + 1, true),
  last: () => go(last),
  speed() {
    speed = SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length];
    showButtons();
  },
  follow() {
    circuit.following = !circuit.following;
    show(at);
    showButtons();
  },
};

const keys = new Map([
  [" ", actions.play],
  ["ArrowLeft", actions.back],
  ["ArrowRight", actions.next],
  ["ArrowUp", () => go(turnEnds.findLast((frame) => frame < at) ?? 0)],
  ["ArrowDown", () => go(turnEnds.find((frame) => frame > at) ?? last)],
  ["Home", actions.first],
  ["End", actions.last],
  ["s", actions.speed],
  ["f", actions.follow],
]);

for (const [name, action] of Object.entries(actions)) {
  document.getElementById(name).addEventListener("click", action);
}

document.addEventListener("keydown", (event) => {
  const action = keys.get(event.key) ?? keys.get(event.key.toLowerCase());
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === " " && event.target.closest("button")) return; // Space presses it
  event.preventDefault();
  action();
});

// Mistakes, forfeits and lines of commentary lead to their frames.
document.addEventListener("click", (event) => {
  const source = event.target.closest("[data-frame]");
  // Selecting the text of a line ends in a click on it.
  if (!source || (source.matches("li") && !getSelection().isCollapsed)) return;
  go(Number(source.dataset.frame), true);
  if (source.closest("#mistakes")) document.querySelector("#race").scrollIntoView();
});

for (const type of ["pointerdown", "pointermove"]) {
  plot.addEventListener(type, (event) => {
    if (event.buttons !== 1 || event.target.closest("#marks button")) return;
    const { left, width } = plot.getBoundingClientRect();
    go(Math.round((last * (event.clientX - left)) / width));
  });
}

scrub.addEventListener("input", () => go(scrub.valueAsNumber));
window.addEventListener("hashchange", () => go(addressedFrame()));
go(addressedFrame());
}
