// The game for a room, at the address #show. It plays by itself, and gives nothing away ahead.
//
// At the end it sends its parent "finished". The parent may send "skip", which jumps to the end,
// and "pause", which pauses or plays on.

const SHOW_MS = { shortest: 22_000, longest: 35_000 };
// A game that is over at once is not drawn out any further.
const SLOWEST_SHOW = 0.4;
// The graph's width is no clue to the game's length: it holds this many frames, or all so far.
const GRAPH_FRAMES = 30;
const NOT_IN_SHOW = `nav, #seed, #forfeits, #controls > :not(#round), #story, #mistakes, #legend,
  #graph .note, #cursor, #marks, #sheet .note`;

// A long caption shrinks until it has room.
function fitCaption() {
  const caption = document.querySelector("#caption");
  const { bottom } = caption.parentElement.getBoundingClientRect();
  for (const fit of [1, 0.85, 0.7, 0.6, 0.5]) {
    caption.style.setProperty("--fit", fit);
    if (caption.getBoundingClientRect().bottom <= bottom - 4) break;
  }
}

function runShow(replay, stage, table) {
  for (const part of document.querySelectorAll(NOT_IN_SHOW)) part.remove();
  document.querySelector("#sheet")?.removeAttribute("tabindex");

  const { frames } = replay;
  const steps = [...frames.keys()].filter((at) => frames[at].kind !== "mistake");
  const last = steps.length - 1;
  let length = 0;
  const ends = steps.slice(0, last).map((at) => (length += timeFor(frames[at])));
  const wanted = Math.min(Math.max(length, SHOW_MS.shortest), SHOW_MS.longest);
  const speed = Math.max(length / wanted, SLOWEST_SHOW);

  let step = -1;
  let played = 0; // at the usual speed, up to the moment `since`
  let since = performance.now();
  let timer = null;

  function showGraph(at) {
    const known = replay.chances.filter(([from]) => from <= at);
    const width = Math.max(known.at(-1)?.[0] ?? 0, GRAPH_FRAMES);
    document.querySelectorAll("#plot polyline").forEach((line, seat) => {
      const points = known.map(([from, all]) => `${(100 * from) / width},${100 - 100 * all[seat]}`);
      line.setAttribute("points", points.join(" "));
    });
  }

  function show(next) {
    if (next === step) return;
    step = next;
    const at = steps[step];
    stage.show(frames[at], driveTime(frames[at]) / speed);
    table.show(at);
    showGraph(at);
    document.querySelector("#round").textContent = roundOf(frames[at]);
    document.body.classList.toggle("over", step === last);
    fitCaption();
    if (step === last) parent.postMessage("finished", "*");
  }

  function stop() {
    if (timer !== null) played += (performance.now() - since) * speed;
    clearTimeout(timer);
    timer = null;
  }

  // It goes by the clock, so a long game or a slow machine drops frames and is not late.
  function playOn() {
    stop();
    since = performance.now();
    const next = ends.findIndex((end) => end > played);
    show(next < 0 ? last : next);
    if (step < last) timer = setTimeout(playOn, Math.ceil((ends[step] - played) / speed));
  }

  window.addEventListener("message", ({ source, data }) => {
    if (source !== parent || step === last) return;
    if (data === "skip") {
      stop();
      show(last);
    } else if (data === "pause") {
      (timer === null ? playOn : stop)();
    }
    document.body.classList.toggle("paused", timer === null && step < last);
  });
  playOn();
}
