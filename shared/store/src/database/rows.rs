//! Many rows as one parameter. The statement's text is then the same for any number of rows, so it is prepared once.

use serde::{Serialize, Serializer};

use super::{Dialect, Sql, Value};

pub(super) fn subquery<const COLUMNS: usize>(
    dialect: Dialect,
    rows: impl IntoIterator<Item = [Value; COLUMNS]>,
) -> Option<Sql> {
    let rows: Vec<_> = rows.into_iter().collect();
    let columns: Vec<_> = rows.first()?.iter().enumerate().map(|it| column(dialect, it)).collect();
    let source = match dialect {
        Dialect::Sqlite => "jsonb_each($1)",
        Dialect::Postgres => "jsonb_array_elements(CAST($1 AS JSONB))",
    };
    let json = serde_json::to_string(&Vec::from_iter(rows.iter().map(|row| &row[..]))).ok()?;
    Some(Sql::composed(format!("(SELECT {} FROM {source}) AS given", columns.join(", "))).bound(json))
}

fn column(dialect: Dialect, (index, example): (usize, &Value)) -> String {
    let (before, after) = match (example, dialect) {
        (Value::Text(_), _) => ("", ""),
        (Value::Integer(_), _) => ("CAST(", " AS BIGINT)"),
        (Value::Real(_), _) => ("CAST(", " AS DOUBLE PRECISION)"),
        (Value::Bytes(_), Dialect::Sqlite) => ("unhex(", ")"),
        (Value::Bytes(_), Dialect::Postgres) => ("decode(", ", 'hex')"),
    };
    format!("{before}value ->> {index}{after} AS column{}", index + 1)
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Integer(value) => value.serialize(serializer),
            Self::Real(value) => value.serialize(serializer),
            Self::Text(value) => value.serialize(serializer),
            Self::Bytes(value) => hex::encode(value).serialize(serializer),
        }
    }
}
