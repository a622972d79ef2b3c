# yaml-language-server: $schema=../../schemas/bot.json
# Needs Node.js 12 or later.
run: [node, bot.js]
