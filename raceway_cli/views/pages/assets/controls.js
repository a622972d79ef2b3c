// Play, pause, step and scrub, by button, pointer and key.

const SPEEDS = [1, 2, 4, 0.5];
const PAUSE_MS = 800;
// Browsers limit how often a page may change its address.
const ADDRESS_DELAY_MS = 150;
const FRAME_DEFAULTS = { dice: [], route: [], better: [], kind: "plain", notes: [], state: {} };
const ICONS = { play: "M8 5v14l11-7z", pause: "M7 5h4v14H7zM13 5h4v14h-4z" };

const replay = JSON.parse(document.querySelector("#data").textContent);
replay.frames = replay.frames.map((frame) => ({ ...FRAME_DEFAULTS, ...frame }));
const stage = replay.locations ? new Circuit(replay) : new StateSheet(replay);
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
  stage.show(frame, animated ? driveTime(frame) : 0);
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
  document.querySelector("#follow").ariaPressed = stage.following;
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
    stage.following = !stage.following;
    show(at);
    showButtons();
  },
};

const keys = new Map([
  [" ", actions.play],
  ["ArrowLeft", actions.back],
  ["ArrowRight", actions.next],
  ["ArrowUp", () => go(replay.turns.findLast((frame) => frame < at) ?? 0)],
  ["ArrowDown", () => go(replay.turns.find((frame) => frame > at) ?? last)],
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
  plot?.addEventListener(type, (event) => {
    if (event.buttons !== 1 || event.target.closest("#marks button")) return;
    const { left, width } = plot.getBoundingClientRect();
    go(Math.round((last * (event.clientX - left)) / width));
  });
}

scrub.addEventListener("input", () => go(scrub.valueAsNumber));
window.addEventListener("hashchange", () => go(addressedFrame()));
go(addressedFrame());
