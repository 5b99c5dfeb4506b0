//! Commits statements in the way that a move is committed.

use std::borrow::Cow;

use turnhall_runtime::Lifecycle;
use turnhall_store::group_commit::{BatchWriter, GroupCommit};
use turnhall_store::{BatchConnection, Database, Sql, StoreError};

pub struct Batches(GroupCommit<Statements>);

struct Statements;

impl BatchWriter for Statements {
    type Item = (String, Vec<Sql>);
    type Verdict = ();

    fn key((key, _): &Self::Item) -> Cow<'_, str> {
        key.into()
    }

    async fn write(&self, connection: &mut BatchConnection, items: &[Self::Item]) -> Result<Vec<()>, StoreError> {
        let statements: Vec<_> = items.iter().flat_map(|(_, statements)| statements).cloned().collect();
        connection.commit(statements[0].clone(), statements[1..].to_vec()).await?;
        Ok(vec![(); items.len()])
    }
}

impl Batches {
    pub fn on(database: &Database) -> Self {
        Self(GroupCommit::start(database, Statements, &Lifecycle::default()))
    }

    pub async fn commit(&self, key: &str, statements: Vec<Sql>) -> Result<(), StoreError> {
        self.0.submit((key.to_owned(), statements), |_, ()| {}).await
    }

    pub async fn insert_note(&self, id: &str) -> Result<(), StoreError> {
        self.commit(id, vec![crate::insert_note(id)]).await
    }
}
