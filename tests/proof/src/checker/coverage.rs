//! A property that nothing put to the test has not held. So a run must have done some of everything.

use turnhall_proto::v1::{CreateGuestRequest, LoginRequest, RefreshSessionRequest};

use super::counts::*;
use super::property::TOO_LITTLE;
use super::{Report, outages};
use crate::history::History;

/// Even the shortest run has these.
const ALWAYS: [&str; 14] = [
    ACKNOWLEDGED,
    BOT_MOVES,
    CARDS,
    DEFAULTS,
    ENDS_REPORTED,
    FOLLOWED,
    LOOKED_UP,
    MATCHED,
    RATED,
    REFRESHES,
    REPEATED,
    SIGN_INS,
    STREAMED,
    TOURNAMENTS,
];
/// These are a matter of chance, which a run of `LONG_RUN` moves does not leave them to.
const IN_A_LONG_RUN: [&str; 8] = [DICE, OVER_WEBSOCKET, RACES, REDELIVERED, REFUNDS, RESUMED, TAKEBACKS, UNKNOWN];
const LONG_RUN: u64 = 1000;

/// How much a run has to have done.
#[derive(Clone, Copy, Debug, Default)]
pub struct Demands {
    /// The fewest moves in the final logs.
    pub moves: u64,
    /// Whether a full outage has to have put a clock and a seat hold at stake.
    pub outage: bool,
}

pub fn check(history: &History, demands: &Demands, report: &mut Report) {
    let sign_ins = history.replies::<CreateGuestRequest>().count() + history.replies::<LoginRequest>().count();
    let internal_errors = history.calls.iter().filter(|call| call.reason == "INTERNAL").count();
    let counts = [
        ("calls", history.calls.len()),
        ("calls that failed as INTERNAL", internal_errors),
        ("faults", history.faults.len()),
        ("full outages", outages::judged(history).count()),
        (REFRESHES, history.replies::<RefreshSessionRequest>().count()),
        (SIGN_INS, sign_ins),
    ];
    report.counts.extend(counts.map(|(what, count)| (what, count as u64)));

    let by_chance = IN_A_LONG_RUN.into_iter().filter(|_| demands.moves >= LONG_RUN);
    let at_stake = [CLOCKS_AT_STAKE, HOLDS_AT_STAKE].into_iter().filter(|_| demands.outage);
    let once = ALWAYS.into_iter().chain(by_chance).chain(at_stake).map(|what| (what, 1));
    for (what, least) in once.chain([(MOVES, demands.moves)]) {
        let count = report.count_of(what);
        if count < least {
            report.violate(TOO_LITTLE, format!("{what}: {count}, where it takes {least} to judge the run"));
        }
    }
}
