import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A small JSON reader, so that the bot builds with a compiler alone. Asking a value for a type
 * that it does not have throws.
 */
final class Json {
    static final Json NULL = new Json(null);

    private final Object value;

    private Json(Object value) {
        this.value = value;
    }

    /** Throws IllegalArgumentException if the text is not JSON. */
    static Json parse(String text) {
        return new Reader(text).document();
    }

    /** An object's member. A missing one reads as {@link #NULL}. */
    Json get(String key) {
        return asMap().getOrDefault(key, NULL);
    }

    Json get(int index) {
        return asList().get(index);
    }

    boolean isNull() {
        return value == null;
    }

    boolean asBoolean() {
        return (Boolean) value;
    }

    double asDouble() {
        return (Double) value;
    }

    int asInt() {
        return (int) asDouble();
    }

    String asString() {
        return (String) value;
    }

    @SuppressWarnings("unchecked")
    List<Json> asList() {
        return (List<Json>) value;
    }

    @SuppressWarnings("unchecked")
    Map<String, Json> asMap() {
        return (Map<String, Json>) value;
    }

    /** For logs; this is not JSON. */
    @Override
    public String toString() {
        return String.valueOf(value);
    }

    private static final class Reader {
        private final String text;
        private int at;

        Reader(String text) {
            this.text = text;
        }

        Json document() {
            Json json = value();
            skipSpace();
            if (at < text.length()) throw expected("the end");
            return json;
        }

        private Json value() {
            if (take("{")) return new Json(object());
            if (take("[")) return new Json(array());
            if (take("\"")) return new Json(string());
            if (take("true")) return new Json(true);
            if (take("false")) return new Json(false);
            if (take("null")) return NULL;
            return new Json(number());
        }

        private Map<String, Json> object() {
            Map<String, Json> members = new LinkedHashMap<>();
            if (take("}")) return members;
            do {
                expect("\"");
                String key = string();
                expect(":");
                members.put(key, value());
            } while (take(","));
            expect("}");
            return members;
        }

        private List<Json> array() {
            List<Json> items = new ArrayList<>();
            if (take("]")) return items;
            do {
                items.add(value());
            } while (take(","));
            expect("]");
            return items;
        }

        private double number() {
            int start = at;
            skipAny("0123456789+-.eE");
            if (at == start) throw expected("a value");
            return Double.parseDouble(text.substring(start, at));
        }

        private String string() {
            var result = new StringBuilder();
            for (char c = next(); c != '"'; c = next()) {
                result.append(c == '\\' ? escape() : c);
            }
            return result.toString();
        }

        /** Reads what follows a backslash. Strings are UTF-16, so surrogates pair up unaided. */
        private char escape() {
            char name = next();
            if (name == 'u') {
                char[] digits = {next(), next(), next(), next()};
                return (char) Integer.parseInt(new String(digits), 16);
            }
            int index = "\"\\/bfnrt".indexOf(name);
            if (index < 0) throw expected("an escape");
            return "\"\\/\b\f\n\r\t".charAt(index);
        }

        private char next() {
            if (at == text.length()) throw expected("a closing quote");
            return text.charAt(at++);
        }

        private void skipSpace() {
            skipAny(" \t\r\n");
        }

        private void skipAny(String characters) {
            while (at < text.length() && characters.indexOf(text.charAt(at)) >= 0) at++;
        }

        /** Consumes the token if it comes next. */
        private boolean take(String token) {
            skipSpace();
            if (!text.startsWith(token, at)) return false;
            at += token.length();
            return true;
        }

        private void expect(String token) {
            if (!take(token)) throw expected(token);
        }

        private IllegalArgumentException expected(String what) {
            return new IllegalArgumentException("bad JSON: expected " + what + " at " + at);
        }
    }
}
