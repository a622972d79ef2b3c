// A starter bot for Monza and Rolling Raceway. Its strategy is `choose`: edit that.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "json.h"

// Returns an index into the turn's "legal".
//
// The position is the turn's "state"; hello's "rules" and "board" describe the race.
// Try next: bump a rival, finish in fewer steps, save tiles, play cards with a purpose.
// Log to stderr, since stdout is for replies.
static int choose(const Json *turn, const Json *hello) {
    (void)hello;
    const Json *decision = json_get(turn, "decision");
    const Json *legal = json_get(turn, "legal");
    if (json_is(decision, "reroll"))
        return 0; // The first choice keeps the tile.
    if (json_is(decision, "move") || json_is(decision, "turbo") || json_is(decision, "bonus")) {
        // Moves come with the most progress first.
        int most = json_int(json_at(legal, 0), "progress");
        int best = 0, ties = 0;
        for (int i = 0; i < legal->count; i++) {
            // Taking the nth tie one time in n gives every tie the same chance.
            if (json_int(json_at(legal, i), "progress") == most && rand() % ++ties == 0)
                best = i;
        }
        return best;
    }
    return rand() % legal->count; // Rolling Raceway's "play" and "give".
}

// Reads a line of any length, as getline would if Windows had it. False at the end of the input.
static bool read_line(char **line, size_t *capacity) {
    size_t length = 0;
    do {
        if (*capacity - length < 2) {
            *capacity = 2 * *capacity + 4096;
            *line = realloc(*line, *capacity);
            if (!*line)
                abort();
        }
        if (!fgets(*line + length, (int)(*capacity - length), stdin))
            return length > 0;
        length += strlen(*line + length);
    } while (length == 0 || (*line)[length - 1] != '\n');
    return true;
}

int main(void) {
    Json *hello = NULL;
    char *line = NULL;
    size_t capacity = 0;
    while (read_line(&line, &capacity)) {
        Json *message = json_parse(line);
        const Json *type = json_get(message, "type");
        int id = json_int(message, "id"); // 0 if no reply is due.

        if (json_is(type, "start"))
            srand(json_int(message, "seed")); // So that a game can be played again exactly.

        // A reply may also carry "info", a text that replays show beside the move.
        if (id && json_is(type, "turn"))
            printf("{\"id\":%d,\"move\":%d}\n", id, choose(message, hello));
        else if (id)
            printf("{\"id\":%d}\n", id);
        fflush(stdout);

        if (json_is(type, "hello")) {
            json_free(hello);
            hello = message;
        } else {
            json_free(message);
        }
    }
    json_free(hello);
    free(line);
    return 0;
}
