// Tells a knockout a tie at a time. The address holds how many are told, so a reload keeps its place.

const { steps, ending } = JSON.parse(document.querySelector("#data").textContent);
const RESULT_MS = 3000; // for which a game's result stays on the screen
const MOST_TIES = 8; // that fit a screen in type for a room
const screen = document.querySelector("#screen");
const button = document.querySelector("#next");
const rounds = [...document.querySelectorAll(".bracket ol")].map((round) => [
  ...round.querySelectorAll(".tie"),
]);
const tieOf = (step) => rounds[step.round][step.index];
let told = 0;
let game = null; // the frame in which a deciding game plays
let closing = null; // the timer that ends a finished game

function say(news, action) {
  document.querySelector("#news").textContent = news;
  button.textContent = action;
  button.hidden = !action;
}

// Show the bracket as it stands after so many ties.
function tell(count) {
  clearTimeout(closing);
  game = closing = null;
  screen.replaceChildren();
  screen.hidden = true;
  told = Math.min(Math.max(count, 0), steps.length);
  history.replaceState(null, "", `#told=${told}`);

  const over = new Set([...document.querySelectorAll(".bye"), ...steps.slice(0, told).map(tieOf)]);
  const next = steps[told];
  rounds.forEach((ties, round) =>
    ties.forEach((tie, index) => {
      tie.classList.toggle("told", over.has(tie));
      tie.classList.toggle("next", next !== undefined && tie === tieOf(next));
      tie.querySelectorAll(".side").forEach((side, place) => {
        side.classList.toggle("told", !round || over.has(rounds[round - 1][2 * index + place]));
      });
    }),
  );
  const latest = told ? steps[told - 1].result : "";
  say(next ? latest : `${latest} ${ending}`, next ? `Next: ${next.match}` : "");
  const inView = next ?? steps.at(-1);
  // A long round is put away once it is over, so that the others can be larger.
  const shown = rounds.filter((ties, round) => {
    const section = ties[0].closest("section");
    section.hidden = ties.length > MOST_TIES && round < (inView?.round ?? 0);
    return !section.hidden;
  });
  document.querySelector(".bracket").style.setProperty("--ties", shown[0].length);
  if (inView) tieOf(inView).scrollIntoView({ block: "center", inline: "center" });
}

function play({ page, heading }) {
  game = Object.assign(document.createElement("iframe"), { src: `${page}#show`, title: heading });
  game.inert = true; // so that the keys stay with this page
  screen.replaceChildren(game);
  screen.hidden = false;
  say(heading, "Skip to the end");
}

function goOn() {
  if (game && !closing) game.contentWindow.postMessage("skip", "*");
  else if (!game && steps[told]?.page) play(steps[told]);
  else tell(told + 1);
}

function goBack() {
  tell(game ? told : told - 1);
}

// A presenter's remote sends Page Down and Page Up.
const KEYS = new Map([
  ...[" ", "enter", "arrowright", "pagedown"].map((key) => [key, goOn]),
  ...["arrowleft", "pageup"].map((key) => [key, goBack]),
  ["p", () => game?.contentWindow.postMessage("pause", "*")],
]);

addEventListener("keydown", (event) => {
  const act = KEYS.get(event.key.toLowerCase());
  const followsLink = event.key === "Enter" && event.target.closest("a");
  if (!act || followsLink || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!event.repeat) act(); // a key that is held down must not give the ties away
});

addEventListener("message", (event) => {
  if (event.source !== game?.contentWindow || event.data !== "finished" || closing) return;
  closing = setTimeout(() => tell(told + 1), RESULT_MS);
  button.textContent = "Go on";
});

function tellAsAddressed() {
  tell(Number(/^#told=(\d+)$/.exec(location.hash)?.[1] ?? 0));
}

button.addEventListener("click", goOn);
addEventListener("hashchange", tellAsAddressed);
tellAsAddressed();
