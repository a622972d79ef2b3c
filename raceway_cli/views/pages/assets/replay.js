// Reads the game, and begins either the show or the page with its controls.

const PAUSE_MS = 800;
const FRAME_DEFAULTS = { dice: [], route: [], better: [], kind: "plain", notes: [], state: {} };

function driveTime(frame) {
  if (!frame.route.length || frame.kind === "mistake") return 0;
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return 0;
  return frame.linked ? 1200 : Math.min(300 + 110 * frame.route.length, 1400);
}

// How long a frame stays at the usual speed.
function timeFor(frame) {
  return driveTime(frame) + PAUSE_MS;
}

function roundOf(frame) {
  return frame.round ? `Round ${frame.round}` : "Start";
}

function isShow() {
  return location.hash === "#show";
}

function begin() {
  const replay = JSON.parse(document.querySelector("#data").textContent);
  replay.frames = replay.frames.map((frame) => ({ ...FRAME_DEFAULTS, ...frame }));
  const wasShow = isShow();
  document.body.classList.add(wasShow ? "show" : "ready");
  const stage = replay.locations ? new Circuit(replay) : new StateSheet(replay);
  (wasShow ? runShow : addControls)(replay, stage, new Table(replay));
  window.addEventListener("hashchange", () => isShow() !== wasShow && location.reload());
}

begin();
