// Play, pause, step and scrub, by button, pointer and key.

const SPEEDS = [1, 2, 4, 0.5];
// Browsers limit how often a page may change its address.
const ADDRESS_DELAY_MS = 150;
const ICONS = { play: "M8 5v14l11-7z", pause: "M7 5h4v14H7zM13 5h4v14h-4z" };

function addControls(replay, stage, table) {
  const last = replay.frames.length - 1;
  const scrub = document.querySelector("#scrub");
  const plot = document.querySelector("#plot");

  let at = 0;
  let speed = SPEEDS[0];
  let timer = null;
  let addressTimer = null;

  function show(index, animated = false) {
    at = Math.max(0, Math.min(index, last));
    const frame = replay.frames[at];
    stage.show(frame, animated ? driveTime(frame) / speed : 0);
    table.show(at);
    table.showCommentary(at);
    if (plot) table.showCursor(at);
    scrub.value = at;
    document.querySelector("#round").textContent = roundOf(frame);
    for (const button of document.querySelectorAll("#mistakes button")) {
      button.ariaCurrent = Number(button.dataset.frame) === at;
    }
    clearTimeout(addressTimer);
    const { hash } = location;
    addressTimer = setTimeout(() => {
      // A new address, which is yet to be followed, must not be lost.
      if (location.hash === hash) history.replaceState(null, "", `#moment=${at}`);
    }, ADDRESS_DELAY_MS);
  }

  // The frame that the address names, as #moment=N or as #decision=N.
  function addressedFrame() {
    const [, name, number] = location.hash.match(/^#(moment|decision)=(\d+)$/) ?? [];
    if (!name) return 0;
    return name === "moment" ? Number(number) : (replay.decisions[number] ?? last);
  }

  function showButtons() {
    document.querySelector("#play").ariaPressed = timer !== null;
    document.querySelector("#play path").setAttribute("d", ICONS[timer ? "pause" : "play"]);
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
    timer = at === last ? null : setTimeout(playOn, timeFor(replay.frames[at]) / speed);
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
  window.addEventListener("hashchange", () => isShow() || go(addressedFrame()));
  go(addressedFrame());
}
