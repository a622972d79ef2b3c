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
    const [from, chances] = this.chancesAround(at)[0] ?? [Infinity];
    this.drivers.forEach((driver, seat) => {
      const car = cars[frames[at].cars[seat]];
      const known = from <= at && car.location !== null;
      const chance = known ? `${Math.round(100 * chances[seat])}%` : "";
      driver.classList.toggle("moving", seat === frames[at].mover);
      driver.classList.toggle("gone", car.location === null);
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
