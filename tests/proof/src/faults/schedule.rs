//! Which faults a seed brings, and when. The seed fixes this, but not how the processes interleave.

use std::ops::Range;
use std::time::Duration;

use fastrand::Rng;

use super::Kind;

/// These are in milliseconds.
const CALM: Range<u64> = 200..2000;
const STAGGER: Range<u64> = 0..1500;
/// Half of the faults end before any of the server's timeouts, and the others may outlast each.
const SHORT: Range<u64> = 100..1500;
const LONG: Range<u64> = 1500..7000;
/// Longer than the workload's shortest clocks and seat holds.
const OUTAGE: Range<u64> = 4000..6000;
/// How many faults join a round's first.
const COMPANIONS: [usize; 6] = [0, 0, 0, 1, 1, 2];

/// Faults that overlap. All are mended before the next round.
#[derive(Debug, PartialEq)]
pub struct Round {
    /// Of play, before the faults.
    pub calm: Duration,
    pub faults: Vec<Planned>,
}

#[derive(Debug, PartialEq)]
pub struct Planned {
    pub kind: Kind,
    pub after: Duration,
    pub length: Duration,
    /// For its own choices, such as which replica.
    pub dice: Rng,
}

/// A full outage alone, and then rounds without end.
///
/// The first `dealt` of those take their first fault from one deck of all `kinds`, where the seed before left off. So
/// consecutive seeds leave no kind out.
pub fn rounds(seed: u64, cluster: bool, kinds: &[Kind], dealt: usize) -> impl Iterator<Item = Round> {
    let (mut deck, mut dice) = (kinds.to_vec(), Rng::with_seed(seed));
    Rng::with_seed(0).shuffle(&mut deck);
    let place = (seed % deck.len() as u64) as usize * dealt;
    let mut hand: Vec<_> = deck.into_iter().cycle().skip(place).take(dealt).collect();
    dice.shuffle(&mut hand);

    let outages: Vec<_> = Kind::all(cluster).into_iter().filter(|kind| kind.is_outage()).collect();
    // The calm lets the games begin whose clocks the outage is to threaten.
    let opening = Round { calm: Duration::from_secs(3), faults: vec![plan(pick(&outages, &mut dice), &mut dice)] };
    let others = std::iter::repeat_with(move || {
        let mut faults = vec![plan(hand.pop().unwrap_or_else(|| pick(kinds, &mut dice)), &mut dice)];
        for _ in 0..pick(&COMPANIONS, &mut dice) {
            let companion = plan(pick(kinds, &mut dice), &mut dice);
            if faults.iter().all(|fault| fault.kind.can_overlap(companion.kind)) {
                faults.push(companion);
            }
        }
        Round { calm: Duration::from_millis(dice.u64(CALM)), faults }
    });
    std::iter::once(opening).chain(others)
}

fn plan(kind: Kind, dice: &mut Rng) -> Planned {
    let length = match kind {
        Kind::Outage(_) | Kind::ShortStops(_) | Kind::ClockJump | Kind::TableLock | Kind::GreedyClient => OUTAGE,
        Kind::WrongClock(_) => LONG,
        _ if dice.bool() => SHORT,
        _ => LONG,
    };
    let [after, length] = [STAGGER, length].map(|range| Duration::from_millis(dice.u64(range)));
    Planned { kind, after, length, dice: dice.fork() }
}

fn pick<T: Copy>(choices: &[T], dice: &mut Rng) -> T {
    choices[dice.usize(..choices.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn schedule(seed: u64, kinds: &[Kind]) -> Vec<Round> {
        rounds(seed, true, kinds, 12).take(13).collect()
    }

    #[test]
    fn a_seed_fixes_its_schedule_which_opens_with_an_outage_alone() {
        let kinds = Kind::all(true);
        assert_eq!(schedule(7, &kinds), schedule(7, &kinds));
        assert_ne!(schedule(7, &kinds), schedule(8, &kinds));
        assert!(matches!(&schedule(7, &kinds)[0].faults[..], [only] if only.kind.is_outage()));
        assert!(schedule(7, &kinds).iter().any(|round| round.faults.len() > 1));
    }

    #[test]
    fn any_six_consecutive_seeds_cover_every_kind() {
        for (first, cluster) in [(0, true), (1, true), (59, true), (u64::MAX - 6, true), (1, false)] {
            let kinds = Kind::all(cluster);
            let rounds = (first..first + 6).flat_map(|seed| schedule(seed, &kinds));
            let dealt: Vec<_> = rounds.map(|round| round.faults[0].kind).collect();
            assert!(kinds.iter().all(|kind| dealt.contains(kind)), "from seed {first}");
        }
    }
}
