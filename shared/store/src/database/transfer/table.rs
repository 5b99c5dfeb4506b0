//! Copies and verifies one table, whatever its columns.

use futures_util::TryStreamExt;
use sha2::{Digest, Sha256};
use sqlx::any::{AnyRow, AnyTypeInfoKind};
use sqlx::{Row, ValueRef};

use crate::database::session::Session;
use crate::{Sql, StoreError, Value, sql};

/// For each statement, and far below what either database allows.
const MOST_VALUES: usize = 5000;

pub struct Table {
    /// Quoted, as are the columns.
    name: String,
    columns: Vec<String>,
    pub rows: u64,
}

/// A fingerprint of a table's rows that does not depend on their order.
#[derive(Default, PartialEq)]
pub struct Contents {
    rows: u64,
    sum_of_hashes: u128,
}

/// Fails unless a PostgreSQL table is empty, and keeps it so until the transaction ends.
pub async fn lock_empty(target: &mut Session, name: &str) -> Result<(), StoreError> {
    let name = quoted(name);
    Sql::composed(format!("LOCK TABLE {name} IN EXCLUSIVE MODE")).run_on(target).await?;
    let first = Sql::composed(format!("SELECT CAST(1 AS BIGINT) FROM {name} LIMIT 1"));
    if first.fetch_on::<(i64,)>(target).await?.is_empty() {
        return Ok(());
    }
    Err(StoreError::Unfit(format!("the PostgreSQL database is not empty: its table {name} has rows")))
}

impl Table {
    pub async fn describe(source: &mut Session, name: String) -> Result<Self, StoreError> {
        let columns = sql!("SELECT name FROM pragma_table_info($1) ORDER BY cid", &name);
        let columns = columns.fetch_on::<(String,)>(source).await?.iter().map(|(column,)| quoted(column)).collect();
        let name = quoted(&name);
        let count = Sql::composed(format!("SELECT COUNT(*) FROM {name}")).fetch_on::<(i64,)>(source).await?;
        Ok(Self { name, columns, rows: count.iter().map(|(rows,)| rows.unsigned_abs()).sum() })
    }

    pub async fn copy(
        &self,
        source: &mut Session,
        target: &mut Session,
        mut advance: impl FnMut(u64),
    ) -> Result<Contents, StoreError> {
        // A migration may have put first rows in it, which the source has too.
        Sql::composed(format!("DELETE FROM {}", self.name)).run_on(target).await?;
        let mut batches = source.stream(self.select())?.try_chunks(MOST_VALUES.div_ceil(self.columns.len()));
        let mut contents = Contents::default();
        while let Some(batch) = batches.try_next().await.map_err(|error| error.1)? {
            let mut insert = Sql::composed(format!("INSERT INTO {} ({})", self.name, self.columns.join(", ")));
            for (index, row) in batch.iter().enumerate() {
                let values = values_of(row)?;
                contents.add(&values);
                insert = with_row(insert.then(if index == 0 { "VALUES" } else { "," }), values);
            }
            let inserted = insert.run_on(target).await;
            inserted
                .map_err(|error| StoreError::Unfit(format!("the table {} cannot be copied: {error}", self.name)))?;
            advance(batch.len() as u64);
        }
        // Otherwise the first queries would be planned for an empty table.
        Sql::composed(format!("ANALYZE {}", self.name)).run_on(target).await?;
        Ok(contents)
    }

    /// Reads the copy back, and compares it with what was read from the source.
    pub async fn verify(
        &self,
        target: &mut Session,
        expected: Contents,
        mut advance: impl FnMut(u64),
    ) -> Result<(), StoreError> {
        let (mut rows, mut found) = (target.stream(self.select())?, Contents::default());
        while let Some(row) = rows.try_next().await? {
            found.add(&values_of(&row)?);
            advance(1);
        }
        if found == expected && found.rows == self.rows {
            return Ok(());
        }
        Err(StoreError::Unfit(format!("the copy of the table {} differs from the original", self.name)))
    }

    fn select(&self) -> Sql {
        Sql::composed(format!("SELECT {} FROM {}", self.columns.join(", "), self.name))
    }
}

impl Contents {
    fn add(&mut self, row: &[Option<Value>]) {
        let mut hash = Sha256::new();
        for value in row {
            let (kind, bytes): (u8, &[u8]) = match value {
                None => (0, &[]),
                Some(Value::Integer(number)) => (1, &number.to_le_bytes()),
                Some(Value::Real(number)) => (2, &number.to_le_bytes()),
                Some(Value::Text(text)) => (3, text.as_bytes()),
                Some(Value::Bytes(bytes)) => (4, bytes),
            };
            hash.update([kind]);
            hash.update(bytes.len().to_le_bytes());
            hash.update(bytes);
        }
        let hash = hash.finalize().first_chunk().copied().map_or(0, u128::from_le_bytes);
        *self = Self { rows: self.rows + 1, sum_of_hashes: self.sum_of_hashes.wrapping_add(hash) };
    }
}

fn values_of(row: &AnyRow) -> Result<Vec<Option<Value>>, sqlx::Error> {
    let value = |column| {
        let raw = row.try_get_raw(column)?;
        Ok(Some(match raw.type_info().kind() {
            _ if raw.is_null() => return Ok(None),
            AnyTypeInfoKind::Text => Value::Text(row.try_get(column)?),
            AnyTypeInfoKind::Blob => Value::Bytes(row.try_get(column)?),
            AnyTypeInfoKind::Double | AnyTypeInfoKind::Real => Value::Real(row.try_get(column)?),
            _ => Value::Integer(row.try_get(column)?),
        }))
    };
    (0..row.len()).map(value).collect()
}

/// A null is written out, since a parameter would need its column's type.
fn with_row(insert: Sql, values: Vec<Option<Value>>) -> Sql {
    let append = |insert: Sql, (index, value)| {
        let insert = insert.then(if index == 0 { "(" } else { "," });
        match value {
            Some(value) => insert.value(value),
            None => insert.then("NULL"),
        }
    };
    values.into_iter().enumerate().fold(insert, append).then(")")
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
