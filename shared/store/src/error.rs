use turnhall_runtime::error::StoreFailure;

const SQLSTATE_LENGTH: usize = 5;

/// Why a store did not do what was asked.
#[derive(Clone, Debug, thiserror::Error)]
pub enum StoreError {
    /// Nothing was sent, so nothing has changed.
    #[error("the store cannot be reached: {0}")]
    Unreachable(String),
    /// The work broke off. If it was a commit, it may or may not have happened.
    #[error("the store did not finish: {0}")]
    Interrupted(String),
    /// The store refused the statement, and would again.
    #[error("the store refused a statement: {0}")]
    Refused(String),
    /// The store as a whole cannot be used as it is, and waiting will not change that.
    #[error("{0}")]
    Unfit(String),
    /// What is stored is not what was written.
    #[error("the database is damaged: {0}")]
    Damaged(String),
    #[error("too many writes are waiting")]
    Overloaded,
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        use sqlx::Error::{ColumnDecode, ColumnIndexOutOfBounds, ColumnNotFound, Database, Decode, Encode};
        if let Database(error) = &error
            && error.code().is_some_and(|code| is_damage(&code))
        {
            return Self::Damaged(error.message().to_owned());
        }
        let lasting = match &error {
            Database(error) => error.code().is_some_and(|code| is_lasting(&code)),
            ColumnDecode { .. } | ColumnIndexOutOfBounds { .. } | ColumnNotFound(_) | Decode(_) | Encode(_) => true,
            _ => false,
        };
        if lasting { Self::Refused(error.to_string()) } else { Self::Interrupted(error.to_string()) }
    }
}

/// PostgreSQL's SQLSTATE or SQLite's result code, if the error is the database's answer.
pub(crate) fn code_of(error: &sqlx::Error) -> Option<String> {
    Some(error.as_database_error()?.code()?.into_owned())
}

/// A state of the database in which it answers, and takes no writes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WriteFault {
    ReadOnly,
    DiskFull,
    DiskFailing,
}

impl WriteFault {
    pub fn describe(self) -> &'static str {
        match self {
            Self::ReadOnly => "it is read-only",
            Self::DiskFull => "its disk is full",
            Self::DiskFailing => "its disk reports errors",
        }
    }
}

pub(crate) fn write_fault(code: &str) -> Option<WriteFault> {
    let sqlite_code = code.parse::<u32>().ok().filter(|_| code.len() != SQLSTATE_LENGTH).map(|code| code & 0xff);
    match (code, sqlite_code) {
        ("25006", _) | (_, Some(8)) => Some(WriteFault::ReadOnly),
        ("53100", _) | (_, Some(13)) => Some(WriteFault::DiskFull),
        ("58030", _) | (_, Some(10)) => Some(WriteFault::DiskFailing),
        _ => None,
    }
}

fn is_damage(code: &str) -> bool {
    const POSTGRES_DATA_AND_INDEX_CORRUPTED: [&str; 2] = ["XX001", "XX002"];
    const SQLITE_CORRUPT_NOTADB: [u32; 2] = [11, 26];
    if code.len() == SQLSTATE_LENGTH {
        return POSTGRES_DATA_AND_INDEX_CORRUPTED.contains(&code);
    }
    code.parse::<u32>().is_ok_and(|code| SQLITE_CORRUPT_NOTADB.contains(&(code & 0xff)))
}

/// Whether an error code blames the statement or its data, rather than the state of the server.
fn is_lasting(code: &str) -> bool {
    const SQLITE_ERROR_TOOBIG_CONSTRAINT_MISMATCH: [u32; 4] = [1, 18, 19, 20];
    if code.len() == SQLSTATE_LENGTH {
        // Cardinality, data, integrity, syntax or access, and program limits.
        return ["21", "22", "23", "42", "54"].iter().any(|class| code.starts_with(class));
    }
    code.parse::<u32>().is_ok_and(|code| SQLITE_ERROR_TOOBIG_CONSTRAINT_MISMATCH.contains(&(code & 0xff)))
}

impl StoreError {
    /// What it means for the caller of an RPC.
    pub fn failure(self) -> StoreFailure {
        match self {
            Self::Refused(_) | Self::Unfit(_) | Self::Damaged(_) => StoreFailure::Fault(self.to_string()),
            Self::Overloaded => StoreFailure::Overloaded,
            Self::Unreachable(_) | Self::Interrupted(_) => StoreFailure::Down(self.to_string()),
        }
    }
}
