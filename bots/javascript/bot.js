// A starter bot for Monza and Rolling Raceway. Its strategy is `choose`: edit that.
"use strict";

// Returns an index into turn.legal.
//
// The position is turn.state; hello.rules and hello.board describe the race.
// Try next: bump a rival, finish in fewer steps, save tiles, play cards with a purpose.
// Log with console.error, since stdout is for replies.
function choose(turn, hello) {
  const { decision, legal } = turn;
  if (decision === "reroll") return 0; // The first choice keeps the tile.
  if (["move", "turbo", "bonus"].includes(decision)) {
    const most = legal[0].progress; // Moves come with the most progress first.
    const best = [...legal.keys()].filter((i) => legal[i].progress === most);
    return best[random.below(best.length)];
  }
  return random.below(legal.length); // Rolling Raceway's "play" and "give".
}

// Math.random takes no seed, so this is Park and Miller's generator.
const MODULUS = 2 ** 31 - 1;
const random = {
  state: 1,
  seed(seed) {
    this.state = (seed % (MODULUS - 1)) + 1; // From 0 it would never move.
  },
  below(limit) {
    this.state = (this.state * 48271) % MODULUS;
    return this.state % limit;
  },
};

async function main() {
  let hello;
  for await (const line of lines(process.stdin)) {
    const message = JSON.parse(line);
    const reply = { id: message.id };
    if (message.type === "hello") {
      hello = message;
    } else if (message.type === "start") {
      random.seed(message.seed); // So that a game can be played again exactly.
    } else if (message.type === "turn") {
      // A reply may also carry `info`, a text that replays show beside the move.
      reply.move = choose(message, hello);
    }
    if ("id" in message) console.log(JSON.stringify(reply));
  }
}

// Only "\n" ends a message: other line separators may stand inside a JSON string.
async function* lines(stream) {
  let unfinished = "";
  for await (const chunk of stream.setEncoding("utf8")) {
    const parts = (unfinished + chunk).split("\n");
    unfinished = parts.pop();
    yield* parts;
  }
  if (unfinished) yield unfinished;
}

main();
