// The cars on the circuit. A place is a distance along the road and an offset to its outside.
// On a ladder or chute, which leaves the road, it is a point and an angle.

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
    const places = this.park(frame.cars.map((index) => this.replay.cars[index].location));
    places.forEach((place, seat) => this.put(seat, place));
    const route = frame.route.map((location) => this.middle(location));
    const winner = frame === this.replay.frames.at(-1) ? this.replay.ranks.indexOf(1) : null;
    const watched = places[frame.seat ?? winner] ?? places.find(Boolean) ?? NOWHERE;
    const better = frame.better.map((location) => this.middle(location));
    const link = frame.linked && this.replay.links[frame.route[0]];
    const way = (end) =>
      link ? this.byLink(route[0], link, end) : this.byRoad(route.with(-1, end));
    this.drawTrail(frame, route.length > 1 ? way(route.at(-1)) : null, route[0], watched);
    this.drawAdvice(frame, route, better);
    this.aim(...(better.length ? [...route, ...better] : [watched]));
    if (duration) this.drive(frame.seat, way(watched), duration);
  }

  middle(location) {
    const [distance, offset] = this.replay.locations[location];
    return { distance, offset, scale: 1 };
  }

  // Cars that share a location stand on a grid, and shrink if they must.
  park(locations) {
    return locations.map((location, seat) => {
      if (location === null) return null;
      const [distance, offset, length, width] = this.replay.locations[location];
      const sharing = [...locations.keys()].filter((other) => locations[other] === location);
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

  locate(place) {
    if ("angle" in place) return place;
    const { distance, offset } = place;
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

  // A way gives the place `at` any part of it, and how many `samples` draw it smoothly.
  byRoad(route) {
    const samples = (route.length - 1) * Math.max(Math.round(120 / route.length), 4);
    return { samples, at: (part) => this.along(route, part) };
  }

  byLink(from, curve, to) {
    const [start, end] = [from, to].map((place) => this.locate(place));
    const d = `M${start.x} ${start.y}L${curve.slice(1)}L${end.x} ${end.y}`;
    const path = svgElement("path", { d });
    const length = path.getTotalLength();
    const at = (part) => {
      if (part === 1) return to;
      const [here, ahead] = [0, 1].map((more) => path.getPointAtLength(part * (length - 1) + more));
      const angle = Math.atan2(ahead.y - here.y, ahead.x - here.x);
      return { x: here.x, y: here.y, angle, scale: to.scale };
    };
    return { samples: 60, at };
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

  drive(seat, way, duration) {
    const began = performance.now();
    const move = () => {
      const part = Math.min((performance.now() - began) / duration, 1);
      const place = way.at((1 - Math.cos(Math.PI * part)) / 2);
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

  // A line over a way, on a wider one that sets it off from any color.
  line({ samples, at }, kind) {
    const points = Array.from({ length: samples + 1 }, (_, n) => {
      const { x, y } = this.locate(at(n / samples));
      return `${x},${y}`;
    }).join(" ");
    return ["under", "over"].map((layer) =>
      svgElement("polyline", { points, class: `${kind} ${layer}` }),
    );
  }

  drawTrail(frame, way, start, end) {
    this.trail.replaceChildren(...(way ? this.line(way, "driven") : []));
    this.trail.setAttribute("class", frame.kind);
    this.trail.style.setProperty("--paint", this.replay.paints[frame.seat]);
    if (frame.kind === "setback") this.trail.append(this.circle(end, 52, "blow"));
    if (start) this.trail.append(this.circle(start, 10, "step"));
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
    if (better.length > 1) this.trail.prepend(...this.line(this.byRoad(better), "better"));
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
