// The cars on the circuit. A place is a distance along the road and an offset to its outside.

const CAR = { length: 70, width: 42 };
const SMALLEST_READABLE = 0.27;

function svgElement(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

class Circuit {
  constructor(film) {
    this.film = film;
    this.svg = document.querySelector("#circuit");
    this.road = this.svg.querySelector(".road");
    this.trail = this.svg.querySelector("#trail");
    this.cars = [...this.svg.querySelectorAll(".car")];
    this.roadScale = this.road.getTotalLength() / film.length;
    const { x, y, width, height } = this.svg.viewBox.baseVal;
    this.whole = { x, y, width, height };
    this.following = this.svg.clientWidth / width < SMALLEST_READABLE;
    this.animation = 0;
  }

  // Shows a frame. A car with a route takes `duration` milliseconds over it.
  show(frame, duration) {
    cancelAnimationFrame(this.animation);
    const places = this.park(frame.cars.map((index) => this.film.cars[index].spot));
    places.forEach((place, seat) => this.put(seat, place));
    const route = frame.route.map((spot) => this.middle(spot));
    const watched = places[frame.seat] ?? places.find(Boolean) ?? this.middle(0);
    this.drawTrail(frame, route, watched);
    this.aim(watched);
    if (route.length && duration)
      this.drive(frame.seat, [...route.slice(0, -1), watched], duration);
  }

  middle(spot) {
    const [distance, offset] = this.film.spots[spot];
    return { distance, offset, scale: 1 };
  }

  // Cars that share a spot stand on a grid, and shrink if they must.
  park(spots) {
    return spots.map((spot, seat) => {
      if (spot === null) return null;
      const [distance, offset, length, width] = this.film.spots[spot];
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

  locate({ distance, offset }) {
    const { length } = this.film;
    const at = (along) =>
      this.road.getPointAtLength(((along + 2 * length) % length) * this.roadScale);
    const [here, ahead] = [at(distance), at(distance + 2)];
    const angle = Math.atan2(ahead.y - here.y, ahead.x - here.x);
    return { x: here.x - offset * Math.sin(angle), y: here.y + offset * Math.cos(angle), angle };
  }

  // From one place to another, the shorter way round.
  gap(from, to) {
    const ahead = to.distance - from.distance;
    return ahead - this.film.length * Math.round(ahead / this.film.length);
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

  drawTrail(frame, route, end) {
    const circle = (place, r, name) => {
      const { x, y } = this.locate(place);
      return svgElement("circle", { cx: x, cy: y, r, class: name });
    };
    this.trail.replaceChildren();
    this.trail.classList.toggle("setback", frame.setback);
    if (frame.setback) this.trail.append(circle(end, 52, "blow"));
    if (!route.length) return;

    const samples = (route.length - 1) * Math.max(Math.round(120 / route.length), 4);
    const points = Array.from({ length: samples + 1 }, (_, n) => {
      const { x, y } = this.locate(this.along(route, n / samples));
      return `${x},${y}`;
    }).join(" ");
    this.trail.style.setProperty("--paint", this.film.paints[frame.seat]);
    this.trail.append(
      svgElement("polyline", { points, class: "under" }),
      svgElement("polyline", { points, class: "over" }),
      circle(route[0], 10, "step"),
    );
  }

  // Points the camera at a place, or at the whole board.
  aim(place) {
    const { whole } = this;
    const part = this.following ? Math.min(this.svg.clientWidth / 0.5 / whole.width, 0.6) : 1;
    const [width, height] = [whole.width * part, whole.height * part];
    const { x, y } = this.locate(place);
    const left = Math.max(whole.x, Math.min(x - width / 2, whole.x + whole.width - width));
    const top = Math.max(whole.y, Math.min(y - height / 2, whole.y + whole.height - height));
    this.svg.setAttribute("viewBox", `${left} ${top} ${width} ${height}`);
  }
}
