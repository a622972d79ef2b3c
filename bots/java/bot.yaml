# yaml-language-server: $schema=../../schemas/bot.json
# Needs JDK 10 or later.
build: [javac, -encoding, UTF-8, -cp, ".", Bot.java, Json.java]
run:
  - java
  - -Xmx128m  # fits a memory limit of 256 MB; raise it if yours is higher
  - -XX:+UseSerialGC  # starts fastest, and needs no threads of its own
  - -XX:-UsePerfData  # a killed JVM would leave a file in /tmp
  - -Xlog:disable  # the JVM's warnings would go to stdout, among the replies
  - -Xlog:all=warning:stderr
  - -cp
  - "."
  - Bot
