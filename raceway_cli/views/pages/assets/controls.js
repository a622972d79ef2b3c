// Play, pause, step and scrub, by button, pointer and key.

const SPEEDS = [1, 2, 4, 0.5];
const PAUSE_MS = 800;
const ICONS = { play: "M8 5v14l11-7z", pause: "M7 5h4v14H7zM13 5h4v14h-4z" };

const film = JSON.parse(document.querySelector("#data").textContent);
const circuit = new Circuit(film);
const table = new Table(film);
const last = film.frames.length - 1;
const scrub = document.querySelector("#scrub");
const plot = document.querySelector("#plot");

let at = 0;
let speed = SPEEDS[0];
let timer = null;

function driveTime(frame) {
  if (!frame.route.length || matchMedia("(prefers-reduced-motion: reduce)").matches) return 0;
  return Math.min(300 + 110 * frame.route.length, 1400) / speed;
}

function show(index, animated = false) {
  at = Math.max(0, Math.min(index, last));
  const frame = film.frames[at];
  circuit.show(frame, animated ? driveTime(frame) : 0);
  table.show(at);
  scrub.value = at;
  document.querySelector("#round").textContent = frame.round ? `Round ${frame.round}` : "Start";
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
  timer = at === last ? null : setTimeout(playOn, driveTime(film.frames[at]) + PAUSE_MS / speed);
  showButtons();
}

function go(index, animated = false) {
  pause();
  show(index, animated);
}

const turnEnds = film.chances.map(([frame]) => frame);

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
  event.preventDefault();
  action();
});

// Lines of commentary and marks of mistakes lead to their frames.
document.addEventListener("click", (event) => {
  const frame = event.target.closest("[data-frame]")?.dataset.frame;
  if (frame !== undefined && getSelection().isCollapsed) go(Number(frame), true);
});

for (const type of ["pointerdown", "pointermove"]) {
  plot.addEventListener(type, (event) => {
    if (event.buttons !== 1 || event.target.closest(".blunder")) return;
    const { left, width } = plot.getBoundingClientRect();
    go(Math.round((last * (event.clientX - left)) / width));
  });
}

scrub.max = last;
scrub.addEventListener("input", () => go(scrub.valueAsNumber));
go(0);
