//! Which limits there are, their defaults, and the text of `--rate-limits`.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::holder::Holder;

const LONGEST_PERIOD: Duration = Duration::from_secs(24 * 60 * 60);
const LARGEST_COUNT: u32 = 1_000_000;

macro_rules! rules {
    ($($variant:ident $name:literal $count:literal / $seconds:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Rule {
            $($variant,)*
        }

        impl Rule {
            pub const ALL: &[Rule] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            fn default_rate(self) -> Rate {
                match self {
                    $(Self::$variant => Rate { count: $count, period: Duration::from_secs($seconds) },)*
                }
            }
        }
    };
}

// A count, and the seconds in which it is earned back. Those for an address leave room for a classroom of 60.
rules! {
    Address "address" 12000 / 10,
    Player "player" 1000 / 10,
    SignIn "sign-in" 200 / 60,
    Registration "registration" 300 / 600,
    Chat "chat" 20 / 20,
    ChatAddress "chat-address" 1200 / 20,
    SuggestMove "suggest-move" 120 / 60,
    SuggestMoveAddress "suggest-move-address" 1200 / 60,
    Import "import" 30 / 60,
    ImportAddress "import-address" 180 / 60,
    Report "report" 10 / 3600,
    ReportAddress "report-address" 30 / 3600,
    Mail "mail" 60 / 3600,
    StorageAddress "storage-address" 1000000 / 86400,
    ReadAddress "read-address" 100000 / 10,
    BadToken "bad-token" 300 / 60,
    BadAdminKey "bad-admin-key" 20 / 60,
}

/// A kind of call that is limited more tightly than the rest.
#[derive(Clone, Copy)]
pub enum Class {
    SignIn,
    Registration,
    Chat,
    SuggestMove,
    Import,
    Report,
    Mail,
}

impl Class {
    /// Anyone can become many guests, so every class counts the address. Some count the caller too, who without a token
    /// is the address again.
    pub fn counters(self, address: &Holder, player: Option<&Holder>) -> impl Iterator<Item = (Rule, Holder)> {
        let (for_address, for_caller) = match self {
            Self::SignIn => (Rule::SignIn, None),
            Self::Registration => (Rule::Registration, None),
            Self::Chat => (Rule::ChatAddress, Some(Rule::Chat)),
            Self::SuggestMove => (Rule::SuggestMoveAddress, Some(Rule::SuggestMove)),
            Self::Import => (Rule::ImportAddress, Some(Rule::Import)),
            Self::Report => (Rule::ReportAddress, Some(Rule::Report)),
            Self::Mail => (Rule::Mail, None),
        };
        let caller = for_caller.map(|rule| (rule, player.unwrap_or(address).clone()));
        caller.into_iter().chain([(for_address, address.clone())])
    }
}

/// `count` calls may come at once, and are earned back evenly over `period`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rate {
    pub count: u32,
    pub period: Duration,
}

impl fmt::Display for Rate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.count, humantime::format_duration(self.period))
    }
}

impl FromStr for Rate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let (count, period) = text.split_once('/')?;
            let count = count.trim().parse().ok().filter(|count| (1..=LARGEST_COUNT).contains(count))?;
            let period = humantime::parse_duration(period.trim()).ok()?;
            (Duration::from_secs(1)..=LONGEST_PERIOD).contains(&period).then_some(Self { count, period })
        };
        read().ok_or_else(|| {
            format!("{text:?} is not `off` or a rate such as 5/10s: 1 to {LARGEST_COUNT} calls in 1s to 24h")
        })
    }
}

/// The rate of each rule.
#[derive(Clone, Debug)]
pub struct RateLimits(Option<Vec<Option<Rate>>>);

impl RateLimits {
    pub(crate) fn is_off(&self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn rate(&self, rule: Rule) -> Option<Rate> {
        *self.0.as_ref()?.get(rule as usize)?
    }
}

impl FromStr for RateLimits {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim() == "off" {
            return Ok(Self(None));
        }
        let mut rates: Vec<_> = Rule::ALL.iter().map(|rule| Some(rule.default_rate())).collect();
        for item in text.split(',').map(str::trim).filter(|item| !matches!(*item, "" | "default")) {
            let (name, rate) =
                item.split_once('=').ok_or("it must be `off`, `default`, or changes such as chat=5/10s,import=off")?;
            let index = Rule::ALL.iter().position(|rule| rule.name() == name.trim()).ok_or_else(|| {
                let names: Vec<_> = Rule::ALL.iter().map(|rule| rule.name()).collect();
                format!("there is no limit {name:?}; the limits are {}", names.join(", "))
            })?;
            rates[index] = if rate.trim() == "off" { None } else { Some(rate.parse()?) };
        }
        Ok(Self(Some(rates)))
    }
}
