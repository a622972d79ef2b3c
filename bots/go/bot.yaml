# yaml-language-server: $schema=../../schemas/bot.json
# Without -buildvcs=false, Go fails in a git checkout that it cannot read.
build: [go, build, -buildvcs=false, -o, bot, "."]
run: [./bot]
