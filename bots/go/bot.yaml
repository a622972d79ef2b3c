# yaml-language-server: $schema=../../schemas/bot.json
# Needs Go 1.18 or later.
# Without -buildvcs=false, Go fails in a git checkout that it cannot read.
build: [go, build, -buildvcs=false, -o, bot, "."]
run: [./bot]
