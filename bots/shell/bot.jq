# A starter bot for Monza and Rolling Raceway. Its strategy is `choose`: edit that.

# Takes a turn and gives an index into its .legal. $random is a fresh number below 2^31.
#
# The position is .state; $hello.rules and $hello.board describe the race.
# Try next: bump a rival, finish in fewer steps, save tiles, play cards with a purpose.
# Log with `debug`, which writes to stderr, since stdout is for replies.
def choose($hello; $random):
  def any_key: .[$random % length].key;
  (.legal | to_entries) as $moves
  | if .decision == "reroll" then
      0  # The first choice keeps the tile.
    elif .decision | IN("move", "turbo", "bonus") then
      (.legal | map(.progress) | max) as $most
      | $moves | map(select(.value.progress == $most)) | any_key
    else
      $moves | any_key  # Rolling Raceway's "play" and "give".
    end;

# jq has no random numbers, so this is Park and Miller's generator. From 0 it would never move.
def first_random: . % 2147483646 + 1;
def next_random: . * 48271 % 2147483647;

# What the bot carries from one message to the next.
def remember($message):
  if $message.type == "hello" then
    .hello = $message
  elif $message.type == "start" then
    .random = ($message.seed | first_random)  # So that a game can be played again exactly.
  elif $message.type == "turn" then
    .random |= next_random
  else
    .
  end;

# A reply may also carry `info`, a text that replays show beside the move.
def reply($memory):
  if .type == "turn" then {id, move: choose($memory.hello; $memory.random)} else {id} end;

# `.` is the first message, or null if jq was given --null-input.
foreach (values, inputs) as $message (
  {hello: null, random: 1};
  remember($message);
  . as $memory | $message | select(has("id")) | reply($memory)
)
