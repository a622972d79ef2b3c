/* Answers move 0 at once, so that a benchmark measures the referee. It needs no JSON library,
   because `type` and then `id` come first in a message. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    static char buffer[1 << 16];
    char *line = NULL;
    size_t size = 0;
    setvbuf(stdin, buffer, _IOFBF, sizeof buffer);
    while (getline(&line, &size, stdin) > 0) {
        const char *comma = strchr(line, ',');
        if (comma && strncmp(comma, ",\"id\":", 6) == 0) {
            printf("{\"id\":%ld,\"move\":0}\n", atol(comma + 6));
            fflush(stdout);
        }
    }
    return 0;
}
