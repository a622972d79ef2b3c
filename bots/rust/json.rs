//! A small JSON reader, so that the bot builds with a compiler alone.

#![allow(dead_code)] // The starter strategy does not need every accessor.

use std::ops::Index;

/// Index it by key or by position. What is missing reads as `Null`, so lookups can be chained.
#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    Null,
    Bool(bool),
    Number(f64),
    String(String),
    Array(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Json::Bool(value) => Some(*value),
            _ => None,
        }
    }

    pub fn as_i64(&self) -> Option<i64> {
        match self {
            Json::Number(value) => Some(*value as i64),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Json::String(value) => Some(value),
            _ => None,
        }
    }

    /// An array's elements. Other values have none.
    pub fn items(&self) -> &[Json] {
        match self {
            Json::Array(items) => items,
            _ => &[],
        }
    }

    /// An object's keys and values. Other values have none.
    pub fn members(&self) -> &[(String, Json)] {
        match self {
            Json::Object(members) => members,
            _ => &[],
        }
    }
}

impl Index<&str> for Json {
    type Output = Json;

    fn index(&self, key: &str) -> &Json {
        let member = self.members().iter().find(|(name, _)| name == key);
        member.map_or(&Json::Null, |(_, value)| value)
    }
}

impl Index<usize> for Json {
    type Output = Json;

    fn index(&self, index: usize) -> &Json {
        self.items().get(index).unwrap_or(&Json::Null)
    }
}

type Parsed<T> = Result<T, String>;

pub fn parse(text: &str) -> Parsed<Json> {
    let mut reader = Reader { rest: text };
    let json = reader.value()?;
    if !reader.rest.trim_start().is_empty() {
        return Err(reader.expected("the end"));
    }
    Ok(json)
}

struct Reader<'a> {
    rest: &'a str,
}

impl Reader<'_> {
    fn value(&mut self) -> Parsed<Json> {
        Ok(if self.take("{") {
            Json::Object(self.list("}", Self::member)?)
        } else if self.take("[") {
            Json::Array(self.list("]", Self::value)?)
        } else if self.take("\"") {
            Json::String(self.string()?)
        } else if self.take("true") {
            Json::Bool(true)
        } else if self.take("false") {
            Json::Bool(false)
        } else if self.take("null") {
            Json::Null
        } else {
            Json::Number(self.number()?)
        })
    }

    fn list<T>(&mut self, close: &str, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(close) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn member(&mut self) -> Parsed<(String, Json)> {
        self.expect("\"")?;
        let key = self.string()?;
        self.expect(":")?;
        Ok((key, self.value()?))
    }

    fn number(&mut self) -> Parsed<f64> {
        let numeric = |c| matches!(c, '0'..='9' | '+' | '-' | '.' | 'e' | 'E');
        let after = self.rest.trim_start_matches(numeric);
        let digits = &self.rest[..self.rest.len() - after.len()];
        let number = digits.parse().map_err(|_| self.expected("a value"))?;
        self.rest = after;
        Ok(number)
    }

    fn string(&mut self) -> Parsed<String> {
        let mut text = String::new();
        loop {
            let plain = self.rest.find(['"', '\\']);
            let plain = plain.ok_or_else(|| self.expected("a closing quote"))?;
            text.push_str(&self.rest[..plain]);
            self.rest = &self.rest[plain..];
            if self.take("\"") {
                return Ok(text);
            }
            // A run of escapes is decoded together, since two may form a surrogate pair.
            let mut units = Vec::new();
            while self.rest.starts_with('\\') {
                units.push(self.escape().ok_or_else(|| self.expected("an escape"))?);
            }
            text.push_str(&String::from_utf16_lossy(&units));
        }
    }

    /// Reads a backslash and what follows it, as a UTF-16 unit.
    fn escape(&mut self) -> Option<u16> {
        let (unit, length) = match self.rest.get(1..2)? {
            "u" => (u16::from_str_radix(self.rest.get(2..6)?, 16).ok()?, 6),
            name => (b"\"\\/\x08\x0C\n\r\t"["\"\\/bfnrt".find(name)?].into(), 2),
        };
        self.rest = &self.rest[length..];
        Some(unit)
    }

    /// Consumes the token if it comes next.
    fn take(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        let found = self.rest.starts_with(token);
        if found {
            self.rest = &self.rest[token.len()..];
        }
        found
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        let found = self.take(token);
        found.then_some(()).ok_or_else(|| self.expected(token))
    }

    fn expected(&self, what: &str) -> String {
        format!("bad JSON: expected {what} at '{:.20}'", self.rest)
    }
}
