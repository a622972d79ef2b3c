# yaml-language-server: $schema=../../schemas/bot.json
run: [node, bot.js]
