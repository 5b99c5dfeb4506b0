//! The rows of mutes and bans.

use turnhall_domain::time::Moment;
use turnhall_proto::v1::Sanction;
use turnhall_runtime::wire;
use turnhall_store::{StoreError, Transaction, sql};

use crate::error::Error;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Mute,
    Ban,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Mute => "mute",
            Self::Ban => "ban",
        }
    }

    pub async fn read(self, transaction: &mut Transaction, id: &str) -> Result<Option<Sanction>, StoreError> {
        let read =
            sql!("SELECT reason, end_time FROM sanctions WHERE player_id = $1 AND sanction = $2", id, self.name());
        Ok(transaction.fetch_optional(read).await?.map(from_row))
    }

    pub async fn check_not_muted(transaction: &mut Transaction, id: &str) -> Result<(), Error> {
        Self::Mute.read(transaction, id).await?.map_or(Ok(()), |mute| Err(Error::Muted(mute)))
    }

    pub async fn write(self, transaction: &mut Transaction, id: &str, it: Option<&Sanction>) -> Result<(), StoreError> {
        transaction
            .execute(sql!("DELETE FROM sanctions WHERE player_id = $1 AND sanction = $2", id, self.name()))
            .await?;
        if let Some(Sanction { reason, end_time }) = it {
            let insert = "INSERT INTO sanctions (player_id, sanction, reason, end_time) VALUES ($1, $2, $3, $4)";
            transaction
                .execute(sql!(insert, id, self.name(), reason, end_time.map_or(Moment::NEVER, wire::moment)))
                .await?;
        }
        Ok(())
    }
}

pub fn from_row((reason, end_time): (String, i64)) -> Sanction {
    Sanction { reason, end_time: Some(Moment(end_time)).filter(|&end| end != Moment::NEVER).map(wire::timestamp) }
}
