// What lies around the circuit: dice, hands, chances and commentary. Text is only ever set as text.

const COMMENTARY_KEPT = 150;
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
  constructor(film) {
    this.film = film;
    this.drivers = [...document.querySelectorAll("#drivers li")];
    const dealt = film.cars.some((car) => car.hand.length);
    document.querySelector("#drivers").classList.toggle("dealt", dealt);
  }

  show(at) {
    const frame = this.film.frames[at];
    document.querySelector("#dice").replaceChildren(...this.pieces(frame.dice));
    document.querySelector("#caption").textContent = frame.text;
    this.showDrivers(at);
    this.showCursor(at);
    this.showCommentary(at);
  }

  pieces(indices) {
    return indices.map((index) => pieceElement(this.film.pieces[index]));
  }

  // The chances last known at a frame, and the next to be known.
  chancesAround(at) {
    const { chances } = this.film;
    const known = Math.max(
      chances.findLastIndex(([from]) => from <= at),
      0,
    );
    return [chances[known], chances[known + 1] ?? chances[known]];
  }

  showDrivers(at) {
    const { frames, cars, ranks } = this.film;
    const [[from, chances]] = this.chancesAround(at);
    this.drivers.forEach((driver, seat) => {
      const car = cars[frames[at].cars[seat]];
      const chance = from > at ? "" : `${Math.round(100 * chances[seat])}%`;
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
    cursor.style.left = `${(100 * at) / (this.film.frames.length - 1)}%`;
    [...cursor.children].forEach((chip, seat) => {
      chip.style.bottom = `${100 * (before[seat] + (after[seat] - before[seat]) * part)}%`;
    });
  }

  showCommentary(at) {
    const { frames, paints } = this.film;
    const lines = [];
    for (let index = Math.max(at - COMMENTARY_KEPT, 0); index <= at; index++) {
      const { round, seat, text, notes } = frames[index];
      if (round && round !== frames[index - 1].round)
        lines.push(element("li", "round", `Round ${round}`));
      const line = element("li", "event", text, ...notes.map(noteElement));
      line.dataset.frame = index;
      if (seat !== null) line.style.setProperty("--paint", paints[seat]);
      lines.push(line);
    }
    const commentary = document.querySelector("#commentary");
    commentary.replaceChildren(...lines);
    commentary.scrollTop = commentary.scrollHeight;
  }
}
