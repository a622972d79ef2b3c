# yaml-language-server: $schema=../../schemas/bot.json
run: [jq, --null-input, --compact-output, --unbuffered, --from-file, bot.jq]
