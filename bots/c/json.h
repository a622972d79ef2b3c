// A small JSON reader, so that the bot builds with a compiler alone.
#ifndef JSON_H
#define JSON_H

#include <stdbool.h>

typedef enum { JSON_NULL, JSON_BOOL, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } JsonType;

// Fields that do not belong to a value's type are zero.
typedef struct Json {
    JsonType type;
    bool boolean;
    double number;
    char *string;       // UTF-8
    struct Json *items; // an array's elements or an object's members
    int count;          // how many items
    char *key;          // this value's name, if it is a member of an object
} Json;

// Reads one value, for json_free to release. Exits if the text is not JSON.
Json *json_parse(const char *text);
void json_free(Json *json);

// What is missing reads as a JSON null, never as NULL, so lookups can be nested.
const Json *json_get(const Json *object, const char *key);
const Json *json_at(const Json *array, int index);

// An object's member as an int, or 0 if it is no number.
int json_int(const Json *object, const char *key);

// Whether the value is this string.
bool json_is(const Json *json, const char *string);

#endif
