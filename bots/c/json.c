#include "json.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *at;
} Reader;

static const Json missing = {.type = JSON_NULL};

static _Noreturn void fail(const Reader *in, const char *expected) {
    fprintf(stderr, "bad JSON: expected %s at \"%.20s\"\n", expected, in->at);
    exit(EXIT_FAILURE);
}

static void *resize(void *memory, size_t size) {
    memory = realloc(memory, size);
    if (!memory) {
        perror("reading JSON");
        exit(EXIT_FAILURE);
    }
    return memory;
}

static void skip_space(Reader *in) {
    while (isspace((unsigned char)*in->at))
        in->at++;
}

// Consumes the token if it comes next.
static bool take(Reader *in, const char *token) {
    skip_space(in);
    size_t length = strlen(token);
    if (*in->at != *token || strncmp(in->at, token, length) != 0)
        return false;
    in->at += length;
    return true;
}

static void expect(Reader *in, const char *token) {
    if (!take(in, token))
        fail(in, token);
}

static unsigned read_hex(Reader *in) {
    char digits[5] = {0};
    for (int i = 0; i < 4; i++) {
        if (!isxdigit((unsigned char)*in->at))
            fail(in, "a hex digit");
        digits[i] = *in->at++;
    }
    return strtoul(digits, NULL, 16);
}

// Reads what follows a backslash, as a code point.
static unsigned read_escape(Reader *in) {
    static const char names[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *name = memchr(names, *in->at, sizeof names - 1);
    if (!name && *in->at != 'u')
        fail(in, "an escape");
    in->at++;
    if (name)
        return meanings[name - names];

    unsigned code = read_hex(in);
    if ((code & 0xFC00) == 0xD800 && strncmp(in->at, "\\u", 2) == 0) { // A surrogate pair?
        Reader ahead = {in->at + 2};
        unsigned low = read_hex(&ahead);
        if ((low & 0xFC00) == 0xDC00) {
            *in = ahead;
            return 0x10000 + ((code & 0x3FF) << 10) + (low & 0x3FF);
        }
    }
    // A UTF-8 C string can hold neither NUL nor half a pair.
    return code == 0 || (code & 0xF800) == 0xD800 ? 0xFFFD : code;
}

static char *write_utf8(char *out, unsigned code) {
    static const unsigned char lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = lead[more] | code >> 6 * more;
    while (more--)
        *out++ = 0x80 | (code >> 6 * more & 0x3F);
    return out;
}

static char *read_string(Reader *in) {
    expect(in, "\"");
    const char *end = in->at;
    for (; *end != '"'; end++) {
        if (*end == '\\')
            end++;
        if (!*end)
            fail(in, "a closing quote");
    }
    char *string = resize(NULL, end - in->at + 1); // An escape is longer than what it means.
    char *out = string;
    while (in->at < end) {
        char c = *in->at++;
        if (c == '\\')
            out = write_utf8(out, read_escape(in));
        else
            *out++ = c;
    }
    *out = '\0';
    in->at++;
    return string;
}

static Json read_value(Reader *in);

static Json read_items(Reader *in, JsonType type, const char *close) {
    Json json = {.type = type};
    if (take(in, close))
        return json;
    int capacity = 0;
    do {
        char *key = NULL;
        if (type == JSON_OBJECT) {
            key = read_string(in);
            expect(in, ":");
        }
        if (json.count == capacity) {
            capacity = capacity ? 2 * capacity : 8;
            json.items = resize(json.items, capacity * sizeof *json.items);
        }
        json.items[json.count] = read_value(in);
        json.items[json.count++].key = key;
    } while (take(in, ","));
    expect(in, close);
    return json;
}

static Json read_value(Reader *in) {
    if (take(in, "{"))
        return read_items(in, JSON_OBJECT, "}");
    if (take(in, "["))
        return read_items(in, JSON_ARRAY, "]");
    if (take(in, "null"))
        return (Json){.type = JSON_NULL};
    if (take(in, "true"))
        return (Json){.type = JSON_BOOL, .boolean = true};
    if (take(in, "false"))
        return (Json){.type = JSON_BOOL, .boolean = false};
    if (*in->at == '"')
        return (Json){.type = JSON_STRING, .string = read_string(in)};

    char *end;
    double number = strtod(in->at, &end);
    if (end == in->at)
        fail(in, "a value");
    in->at = end;
    return (Json){.type = JSON_NUMBER, .number = number};
}

Json *json_parse(const char *text) {
    Reader in = {text};
    Json *json = resize(NULL, sizeof *json);
    *json = read_value(&in);
    skip_space(&in);
    if (*in.at)
        fail(&in, "the end");
    return json;
}

static void free_contents(Json *json) {
    for (int i = 0; i < json->count; i++)
        free_contents(&json->items[i]);
    free(json->items);
    free(json->string);
    free(json->key);
}

void json_free(Json *json) {
    if (json)
        free_contents(json);
    free(json);
}

const Json *json_get(const Json *object, const char *key) {
    if (object->type != JSON_OBJECT)
        return &missing;
    for (int i = 0; i < object->count; i++) {
        if (strcmp(object->items[i].key, key) == 0)
            return &object->items[i];
    }
    return &missing;
}

const Json *json_at(const Json *array, int index) {
    return 0 <= index && index < array->count ? &array->items[index] : &missing;
}

int json_int(const Json *object, const char *key) {
    return (int)json_get(object, key)->number;
}

bool json_is(const Json *json, const char *string) {
    return json->type == JSON_STRING && strcmp(json->string, string) == 0;
}
