//! A property that nothing put to the test has not held. So a run must have done some of everything.

use turnhall_proto::v1::{CreateGuestRequest, LoginRequest, RefreshSessionRequest};

use super::property::TOO_LITTLE;
use super::{Report, outages};
use crate::history::History;

pub const ACKNOWLEDGED: &str = "moves acknowledged";
pub const BOT_MOVES: &str = "moves by bots";
pub const CANCELLED: &str = "tickets cancelled";
pub const CARDS: &str = "views of a deal compared";
pub const CLOCKS_AT_STAKE: &str = "full outages: clocks at stake";
pub const DICE: &str = "games of liar's dice replayed";
pub const DEFAULTS: &str = "games lost on time or by absence";
pub const ENDS_REPORTED: &str = "feed: ends of games compared";
pub const FOLLOWED: &str = "feed: events followed by cursor";
pub const GAMES: &str = "games";
pub const HOLDS_AT_STAKE: &str = "full outages: seat holds at stake";
pub const LOOKED_UP: &str = "feed: games read on hearing of their end";
pub const MATCHED: &str = "tickets matched";
pub const MOVES: &str = "moves in the final logs";
pub const OVER_WEBSOCKET: &str = "streams over WebSocket";
pub const RACES: &str = "moves raced from two devices";
pub const RATED: &str = "games recounted for ratings";
pub const REDELIVERED: &str = "feed: deliveries that were repeats";
pub const REFUNDS: &str = "refunds recounted for ratings";
pub const REPEATED: &str = "writes sent more than once";
pub const RESUMED: &str = "streams resumed by cursor";
pub const SHOWN: &str = "replies and snapshots compared";
pub const STALLED_MOVES: &str = "moves on the clock that met a stall";
pub const STREAMED: &str = "streamed events compared";
pub const TAKEBACKS: &str = "takebacks and undos";
pub const TOURNAMENTS: &str = "tournaments";
pub const UNKNOWN: &str = "writes with a try of unknown outcome";
pub const VOIDED: &str = "games voided";
pub const VOIDED_AGAIN: &str = "games voided by more than one call";
const REFRESHES: &str = "sessions refreshed";
const SIGN_INS: &str = "sign-ins";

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
