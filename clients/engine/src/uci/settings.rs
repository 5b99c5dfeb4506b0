//! The options that a GUI sets with `setoption`.

use std::time::Duration;

use turnhall_domain::bot_level::BotLevel;

/// A whole-number option.
struct Spin {
    name: &'static str,
    default: u32,
    least: u32,
    most: u32,
}

const HASH: Spin = Spin { name: "Hash", default: 16, least: 1, most: 1024 };
const SEED: Spin = Spin { name: "Seed", default: 0, least: 0, most: i32::MAX.unsigned_abs() };
const MOVE_OVERHEAD: Spin = Spin { name: "Move Overhead", default: 10, least: 0, most: 5000 };
const ELO: Spin = Spin {
    name: "UCI_Elo",
    default: 1500,
    least: *BotLevel::NUMBERS.start() as u32,
    most: *BotLevel::NUMBERS.end() as u32,
};

impl Spin {
    fn read(&self, value: &str) -> Result<u32, String> {
        let Self { name, least, most, .. } = *self;
        let number = value.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("{name} is a whole number from {least} to {most}"))
    }
}

pub struct Settings {
    /// While the strength is not limited.
    level: BotLevel,
    is_limited: bool,
    elo: u32,
    megabytes: u32,
    seed: u32,
    overhead_ms: u32,
}

impl Settings {
    pub fn new(level: BotLevel) -> Self {
        // The Level option has only names, so a number starts as a limit.
        let (level, is_limited, elo) = match level {
            BotLevel::Number(number) => (BotLevel::Hard, true, number.into()),
            named => (named, false, ELO.default),
        };
        Self { level, is_limited, elo, megabytes: HASH.default, seed: SEED.default, overhead_ms: MOVE_OVERHEAD.default }
    }

    pub fn level(&self) -> BotLevel {
        if self.is_limited { BotLevel::Number(self.elo as u16) } else { self.level }
    }

    pub fn declarations(&self) -> String {
        let levels = BotLevel::NAMED.map(BotLevel::kind).join(" var ");
        let spins = [Spin { default: self.elo, ..ELO }, HASH, SEED, MOVE_OVERHEAD].map(
            |Spin { name, default, least, most }| {
                format!("option name {name} type spin default {default} min {least} max {most}\n")
            },
        );
        let level = format!("option name Level type combo default {} var {levels}\n", self.level);
        let limit = format!("option name UCI_LimitStrength type check default {}\n", self.is_limited);
        level + &limit + &spins.concat() + "option name Ponder type check default false"
    }

    /// Reads the words after `setoption`.
    pub fn set(&mut self, words: &[&str]) -> Result<(), String> {
        let mut words = words.iter().map(|word| word.to_lowercase()).skip_while(|word| word != "name").skip(1);
        let name = words.by_ref().take_while(|word| word != "value").collect::<Vec<_>>().join(" ");
        let value = words.collect::<Vec<_>>().join(" ");
        match name.as_str() {
            "level" => self.level = value.parse::<BotLevel>().map_err(|error| error.to_string())?,
            "uci_limitstrength" => self.is_limited = value.parse().map_err(|_| "UCI_LimitStrength is true or false")?,
            "uci_elo" => self.elo = ELO.read(&value)?,
            "hash" => self.megabytes = HASH.read(&value)?,
            "seed" => self.seed = SEED.read(&value)?,
            "move overhead" => self.overhead_ms = MOVE_OVERHEAD.read(&value)?,
            // It only tells the GUI that `go ponder` works.
            "ponder" => {}
            _ => {
                let known = "Level, UCI_LimitStrength, UCI_Elo, Hash, Seed, Move Overhead or Ponder";
                return Err(format!("there is no such option; use {known}"));
            }
        }
        Ok(())
    }

    pub fn table_size(&self) -> usize {
        (self.megabytes as usize) << 20
    }

    pub fn next_seed(&self) -> u64 {
        if self.seed == 0 { fastrand::u64(..) } else { self.seed.into() }
    }

    pub fn overhead(&self) -> Duration {
        Duration::from_millis(self.overhead_ms.into())
    }
}
