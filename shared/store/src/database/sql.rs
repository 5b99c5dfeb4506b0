use std::borrow::Cow;
use std::fmt::Write;

use sqlx::{Arguments, AssertSqlSafe, Encode, Type};
use turnhall_domain::time::Moment;

use super::Dialect;

/// A statement with its parameters: `sql!("SELECT name FROM players WHERE id = $1", id)`.
#[macro_export]
macro_rules! sql {
    ($text:expr $(, $value:expr)* $(,)?) => {
        $crate::Sql::new($text, vec![$($crate::Value::from($value)),*])
    };
}

/// A row for [`Sql::rows`].
#[macro_export]
macro_rules! row {
    ($($value:expr),* $(,)?) => {
        [$($crate::Value::from($value)),*]
    };
}

/// A parameter, of one of the types that SQLite and PostgreSQL treat alike.
#[derive(Clone, Debug)]
pub enum Value {
    Integer(i64),
    Real(f64),
    Text(String),
    Bytes(Vec<u8>),
}

macro_rules! values_from {
    ($($source:ty => $variant:ident,)*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

values_from! {
    i64 => Integer,
    i32 => Integer,
    u32 => Integer,
    bool => Integer,
    f64 => Real,
    String => Text,
    &String => Text,
    &str => Text,
    Vec<u8> => Bytes,
    &[u8] => Bytes,
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Integer(count.try_into().unwrap_or(i64::MAX))
    }
}

impl From<Moment> for Value {
    fn from(moment: Moment) -> Self {
        Self::Integer(moment.0)
    }
}

/// A statement that runs on both databases. Its text can only be made of constants, so users' text stays a parameter.
#[derive(Clone, Debug)]
pub struct Sql {
    text: Cow<'static, str>,
    values: Vec<Value>,
}

impl Sql {
    pub fn new(text: &'static str, values: Vec<Value>) -> Self {
        Self { text: text.into(), values }
    }

    /// For text that the store itself has made, such as quoted names from a database's catalogue.
    pub(super) fn composed(text: String) -> Self {
        Self { text: text.into(), values: Vec::new() }
    }

    /// Adds the value of a parameter that the text already names.
    pub(super) fn bound(mut self, value: impl Into<Value>) -> Self {
        self.values.push(value.into());
        self
    }

    /// Appends text, after a space.
    pub fn then(mut self, text: &'static str) -> Self {
        self.text.to_mut().extend([" ", text]);
        self
    }

    /// Puts words before the text.
    pub fn after(self, words: &[&'static str]) -> Self {
        Self { text: format!("{} {}", words.join(" "), self.text).into(), ..self }
    }

    /// Appends a parameter.
    pub fn value(mut self, value: impl Into<Value>) -> Self {
        self.values.push(value.into());
        // Writing to a string cannot fail.
        let _ = write!(self.text.to_mut(), " ${}", self.values.len());
        self
    }

    /// Appends another statement or a part of one, with its parameters.
    pub fn and(mut self, other: Sql) -> Self {
        let (text, mut parts) = (self.text.to_mut(), other.text.split('$'));
        text.extend([" ", parts.next().unwrap_or_default()]);
        for (number, rest) in parts.map(split_number) {
            let _ = write!(text, "${}{rest}", self.values.len() + number);
        }
        self.values.extend(other.values);
        self
    }

    /// Appends `(a, b, c)`. An empty list matches nothing.
    pub fn list(self, values: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        let mut values = values.into_iter();
        let Some(first) = values.next() else { return self.then("(NULL)") };
        values.fold(self.then("(").value(first), |sql, value| sql.then(",").value(value)).then(")")
    }

    /// Appends `VALUES (a, b), (c, d)`. There must be a row.
    pub fn rows<const COLUMNS: usize>(self, rows: impl IntoIterator<Item = [Value; COLUMNS]>) -> Self {
        rows.into_iter()
            .enumerate()
            .fold(self, |sql, (index, row)| sql.then(if index == 0 { "VALUES" } else { "," }).list(row))
    }

    pub(super) fn parameters(&self) -> usize {
        self.values.len()
    }

    /// Replaces `$1`, `$2`… with `?` for SQLite if they are in order, since SQLite looks up each `$N` by a linear
    /// search.
    pub(super) fn suited_to(self, dialect: Dialect) -> Self {
        if dialect != Dialect::Sqlite || self.values.is_empty() {
            return self;
        }
        let mut parts = self.text.split('$');
        let mut text = String::with_capacity(self.text.len()) + parts.next().unwrap_or_default();
        for (expected, (number, rest)) in (1..).zip(parts.map(split_number)) {
            if number != expected {
                return self;
            }
            text.extend(["?", rest]);
        }
        Self { text: text.into(), ..self }
    }

    pub(super) fn into_parts<A: Arguments>(self) -> Result<(AssertSqlSafe<Cow<'static, str>>, A), sqlx::Error>
    where
        i64: Encode<'static, A::Database> + Type<A::Database>,
        f64: Encode<'static, A::Database> + Type<A::Database>,
        String: Encode<'static, A::Database> + Type<A::Database>,
        Vec<u8>: Encode<'static, A::Database> + Type<A::Database>,
    {
        let mut arguments = A::default();
        for value in self.values {
            match value {
                Value::Integer(value) => arguments.add(value),
                Value::Real(value) => arguments.add(value),
                Value::Text(value) => arguments.add(value),
                Value::Bytes(value) => arguments.add(value),
            }
            .map_err(sqlx::Error::Encode)?;
        }
        Ok((AssertSqlSafe(self.text), arguments))
    }
}

/// Splits what follows a `$` into the parameter's number and the rest.
fn split_number(text: &str) -> (usize, &str) {
    let (number, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    (number.parse().unwrap_or(0), rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_appended_statement_keeps_its_own_parameters() {
        let joined = sql!("a = $1 AND", 1).and(sql!("b = $2 AND c = $1 AND d = $2", 2, 3));
        assert_eq!((&*joined.text, joined.values.len()), ("a = $1 AND b = $3 AND c = $2 AND d = $3", 3));
    }

    #[test]
    fn parameters_lose_their_numbers_only_on_sqlite_and_only_if_they_count_up() {
        let text = |sql: Sql, dialect| sql.suited_to(dialect).text;
        assert_eq!(
            text(sql!("a = $1 AND b IN", 0).list(0..10), Dialect::Sqlite).matches(['?', '$']).collect::<String>(),
            "?".repeat(11)
        );
        assert_eq!(text(sql!("a = $1", 0), Dialect::Postgres), "a = $1");
        for kept in ["a = $2 AND b = $1", "a = $1 AND b = $2 AND c = $1"] {
            assert_eq!(text(sql!(kept, 0, 1), Dialect::Sqlite), kept);
        }
    }
}
