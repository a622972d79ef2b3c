// A small JSON reader, so that the bot builds with a compiler alone.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

struct Json {
    using Array = std::vector<Json>;
    using Object = std::vector<std::pair<std::string, Json>>;

    std::variant<std::monostate, bool, double, std::string, Array, Object> value;

    // Throws std::runtime_error if the text is not JSON.
    static Json parse(const std::string& text);

    bool is_null() const { return std::holds_alternative<std::monostate>(value); }

    // The rest throw if the value is of another type.
    bool boolean() const { return std::get<bool>(value); }
    double number() const { return std::get<double>(value); }
    int integer() const { return static_cast<int>(number()); }
    const std::string& string() const { return std::get<std::string>(value); }
    const Array& array() const { return std::get<Array>(value); }
    const Object& object() const { return std::get<Object>(value); }

    const Json& operator[](std::size_t index) const { return array().at(index); }
    const Json& operator[](std::string_view key) const;  // A missing key reads as null.
};
