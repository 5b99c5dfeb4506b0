//! The tags of a file that stop being true when its game is played on, or taken back.

use super::Record;

/// These tell how, where or when the game ended. `PlyCount` is not among them, since it is counted for each export.
const ABOUT_THE_END: [&str; 15] = [
    "CurrentPosition",
    "FinalFEN",
    "LastMove",
    "TotalPlyCount",
    "HashCode",
    "EndDate",
    "EndTime",
    "GameEndTime",
    "GameDuration",
    "WhiteClock",
    "BlackClock",
    "Clock",
    "WhiteRatingDiff",
    "BlackRatingDiff",
    "TerminationDetails",
];

const ABOUT_THE_OPENING: [&str; 6] = ["ECO", "ECOUrl", "NIC", "Opening", "Variation", "SubVariation"];
/// No named opening is longer.
const OPENING_PLIES: usize = 40;

impl Record {
    /// Drops the tags that were true of the game as it was read, in `original`, and may not be now.
    #[must_use]
    pub fn without_outdated_tags(mut self, original: &Self) -> Self {
        let (now, then) = (self.moves(), original.moves());
        if now != then || self.result != original.result {
            self.drop_tags(&ABOUT_THE_END);
        }
        if !now.iter().take(OPENING_PLIES).eq(then.iter().take(OPENING_PLIES)) {
            self.drop_tags(&ABOUT_THE_OPENING);
        }
        self
    }

    fn drop_tags(&mut self, names: &[&str]) {
        self.tags.retain(|(name, _)| !names.iter().any(|dropped| dropped.eq_ignore_ascii_case(name)));
    }
}
