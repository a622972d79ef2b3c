#include "json.hpp"

#include <cctype>
#include <cstdlib>
#include <stdexcept>

namespace {

class Reader {
public:
    explicit Reader(const std::string& text) : rest(text) {}

    Json document() {
        Json json = value();
        skip_space();
        if (!rest.empty()) fail("the end");
        return json;
    }

private:
    std::string_view rest;  // Always the tail of a std::string, so a NUL follows it.

    Json value() {
        if (take("{")) return {object()};
        if (take("[")) return {array()};
        if (take("\"")) return {string()};
        if (take("true")) return {true};
        if (take("false")) return {false};
        if (take("null")) return {};
        return {number()};
    }

    Json::Object object() {
        Json::Object members;
        if (take("}")) return members;
        do {
            expect("\"");
            std::string key = string();
            expect(":");
            members.emplace_back(std::move(key), value());
        } while (take(","));
        expect("}");
        return members;
    }

    Json::Array array() {
        Json::Array items;
        if (take("]")) return items;
        do {
            items.push_back(value());
        } while (take(","));
        expect("]");
        return items;
    }

    double number() {
        char* end;
        double result = std::strtod(rest.data(), &end);
        if (end == rest.data()) fail("a value");
        rest.remove_prefix(end - rest.data());
        return result;
    }

    std::string string() {
        std::string text;
        for (char c = next(); c != '"'; c = next()) {
            if (c == '\\') {
                append_utf8(text, escape());
            } else {
                text += c;
            }
        }
        return text;
    }

    // Reads what follows a backslash, as a code point.
    char32_t escape() {
        constexpr std::string_view names = "\"\\/bfnrt", meanings = "\"\\/\b\f\n\r\t";
        char name = next();
        if (auto i = names.find(name); i != names.npos) return meanings[i];
        if (name != 'u') fail("an escape");

        char32_t code = hex();
        if ((code & 0xFC00) == 0xD800 && rest.substr(0, 2) == "\\u") {  // A surrogate pair?
            Reader ahead = *this;
            ahead.rest.remove_prefix(2);
            if (char32_t low = ahead.hex(); (low & 0xFC00) == 0xDC00) {
                *this = ahead;
                return 0x10000 + ((code & 0x3FF) << 10) + (low & 0x3FF);
            }
        }
        return (code & 0xF800) == 0xD800 ? 0xFFFD : code;  // UTF-8 cannot hold half a pair.
    }

    char32_t hex() {
        std::string digits{next(), next(), next(), next()};
        for (unsigned char digit : digits) {
            if (!std::isxdigit(digit)) fail("four hex digits");
        }
        return std::stoul(digits, nullptr, 16);
    }

    static void append_utf8(std::string& text, char32_t code) {
        constexpr unsigned char lead[] = {0x00, 0xC0, 0xE0, 0xF0};
        int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        text += static_cast<char>(lead[more] | code >> 6 * more);
        while (more--) text += static_cast<char>(0x80 | (code >> 6 * more & 0x3F));
    }

    char next() {
        if (rest.empty()) fail("a closing quote");
        char c = rest.front();
        rest.remove_prefix(1);
        return c;
    }

    void skip_space() {
        while (!rest.empty() && std::isspace(static_cast<unsigned char>(rest.front()))) next();
    }

    // Consumes the token if it comes next.
    bool take(std::string_view token) {
        skip_space();
        if (rest.substr(0, token.size()) != token) return false;
        rest.remove_prefix(token.size());
        return true;
    }

    void expect(const char* token) {
        if (!take(token)) fail(token);
    }

    [[noreturn]] void fail(const std::string& expected) const {
        std::string place(rest.substr(0, 20));
        throw std::runtime_error("bad JSON: expected " + expected + " at \"" + place + '"');
    }
};

}  // namespace

Json Json::parse(const std::string& text) { return Reader(text).document(); }

const Json& Json::operator[](std::string_view key) const {
    static const Json missing{};
    for (const auto& [name, member] : object()) {
        if (name == key) return member;
    }
    return missing;
}
