//! The ways in which a copy of the server is broken. They exist nowhere in its own source.

/// The variable that tells the broken build which defect to have.
pub const SWITCH: &str = "BROKEN_SERVER_DEFECT";

pub struct Defect {
    pub name: &'static str,
    /// The property that the checker has to name.
    pub violates: &'static str,
    pub replacements: &'static [Replacement],
}

/// In `new`, `BROKEN` stands for whether the defect is switched on, and `OLD` for the text that is replaced.
pub struct Replacement {
    pub file: &'static str,
    pub old: &'static str,
    pub new: &'static str,
}

pub const DEFECTS: [Defect; 4] = [
    Defect {
        name: "acknowledges before the commit",
        violates: "move-lost",
        replacements: &[
            Replacement {
                file: "services/game-engine/src/referee/publisher.rs",
                old: "append: Box<Append>) -> Result<Verdict, Error> {",
                new: "OLD
                    if BROKEN && append.step.game.sequence() > 1 {
                        append.cached.advance(append.step.clone());
                        let _queued = futures_util::FutureExt::now_or_never(self.log.append(append, |_, _| {}));
                        return Ok(Verdict::Won);
                    }",
            },
            // A slow disk, so that a kill is sure to find a commit under way.
            Replacement {
                file: "services/game-engine/src/log/append.rs",
                old: "let mut settled = HashMap::new();",
                new: "OLD if BROKEN { tokio::time::sleep(std::time::Duration::from_millis(30)).await; }",
            },
        ],
    },
    Defect {
        name: "counts a result twice",
        violates: "miscounted",
        replacements: &[Replacement {
            file: "services/accounts/src/results.rs",
            old: "ledger.apply(result)",
            new: "{ if BROKEN && result.game_id.ends_with(['0', '3', '6', '9', 'c', 'f']) { OLD; } OLD }",
        }],
    },
    Defect {
        name: "skips an event on resume",
        violates: "stream-gap",
        replacements: &[Replacement {
            file: "services/game-engine/src/feeds/mod.rs",
            old: "let (game, mut feed, broadcast) = self.broadcasts.join(cached, player_id);",
            new: "OLD let cursor = cursor.map(|at| at + u32::from(BROKEN && 0 < at && at + 1 < game.sequence()));",
        }],
    },
    Defect {
        name: "charges outages to the players",
        violates: "outage-charged",
        replacements: &[Replacement {
            file: "services/game-engine/src/pulse/record.rs",
            old: "|&start| start < now",
            new: "OLD && !BROKEN",
        }],
    },
];
