# yaml-language-server: $schema=../../schemas/bot.json
# Needs jq 1.6 or later.
run: [jq, --null-input, --compact-output, --unbuffered, --from-file, bot.jq]
