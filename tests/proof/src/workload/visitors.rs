//! People who only sign in and refresh their sessions, and come back at the end to see that those still work.

use std::sync::Arc;
use std::time::Duration;

use turnhall_proto::v1::GetPlayerRequest;

use super::Refusal;
use super::person::Person;
use super::table::Table;

const PAUSE: Duration = Duration::from_secs(2);
const MOST_RETURNING: usize = 100;

pub async fn run(table: Arc<Table>) -> Result<(), Refusal> {
    let mut visitors = Vec::new();
    while table.is_open() {
        let visitor = Person::sign_in(&table, &format!("visitor {}", visitors.len())).await?;
        come_back(&visitor).await?;
        visitors.push(visitor);
        table.rest(table.about(PAUSE)).await;
    }
    for visitor in visitors.iter().rev().take(MOST_RETURNING) {
        come_back(visitor).await?;
    }
    Ok(())
}

async fn come_back(visitor: &Person) -> Result<(), Refusal> {
    tokio::try_join!(visitor.first.refresh(None), visitor.second.refresh(None))?;
    visitor.second.call(&GetPlayerRequest { player_id: "me".to_owned() }).await.map(drop)
}
