//! Runs games that are written in JavaScript, on QuickJS. This crate is internal to Turnhall.
//!
//! | Part | Job |
//! |---|---|
//! | `catalog` | Keeps a process's registry in step with what has been published |
//! | `check` | The conformance check |
//! | `interpreter`, `sampling` | What the rules' adapter and the bots call |
//! | `version` | Each thread's loaded copies of a published script |
//! | `instance`, `js` | One loaded script, and its limits |
//! | `pool` | The threads, which can be abandoned |
//! | `script` | A script's text and files |

mod catalog;
mod check;
mod instance;
mod interpreter;
mod pool;
mod sampling;
mod script;
mod version;

pub use catalog::Catalog;
pub use check::{Effort, Report, check};
pub use instance::Instance;
pub use interpreter::game_type;
pub use pool::{Pool, Unanswered};
pub use script::{Script, ScriptError};
pub use version::{CONSOLE_TARGET, report};
