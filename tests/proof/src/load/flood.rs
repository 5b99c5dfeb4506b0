//! Finds what a deployment can take of some calls, and offers it ten times that.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::Findings;
use super::calls::Mix;
use super::gauges::Gauges;
use super::generator::{Generator, Record};
use super::latencies::Latencies;
use super::lines::{Answer, Transport};
use super::tables::{SLOWEST_MOVE, Tables};
use crate::rig::Rig;

const FACTOR: f64 = 10.0;
/// Enough to keep the server busy, and few enough for it to refuse none.
const OPEN_CALLS: usize = 64;
const CAPACITY_TIME: Duration = Duration::from_secs(3);

const SLOWEST_REFUSAL: Duration = Duration::from_millis(250);
/// Where the flood writes, moves wait for the same disk.
const SLOWEST_MOVE_BESIDE_WRITES: Duration = Duration::from_secs(1);
const SLOWEST_RECOVERY: Duration = Duration::from_secs(5);
const LEAST_SHARE_SERVED: f64 = 0.25;
const MOST_GROWTH_MIB: f64 = 256.0;

pub async fn run(rig: &Rig, gauges: &Gauges, mix: Mix, transport: Transport, time: Duration, findings: &mut Findings) {
    let mut generator = Generator::connect(&rig.addresses(), mix, transport).await;
    let tables = Tables::start(&rig.addresses()).await;
    generator.burst(OPEN_CALLS / 4).await;
    let capacity = generator.capacity(OPEN_CALLS, CAPACITY_TIME).await;

    let (start, peaks_before) = (Instant::now(), gauges.peaks());
    let (offered, calls) = generator.flood(FACTOR * capacity, time).await;
    let recovery = loop {
        let since_the_end = start.elapsed() - time;
        if generator.burst(OPEN_CALLS / 4).await || since_the_end > 2 * SLOWEST_RECOVERY {
            break since_the_end;
        }
        sleep(Duration::from_millis(100)).await;
    };

    let factor = offered / capacity;
    let finding =
        format!("it takes {capacity:.0} calls a second, and was offered {offered:.0}: {factor:.1} times that");
    findings.require(factor >= 0.95 * FACTOR, finding);
    judge_answers(&calls, start..start + time, capacity, findings);

    let peaks = peaks_before.into_iter().zip(gauges.peaks());
    let (before, peak) = peaks.max_by(|a, b| (a.1 - a.0).total_cmp(&(b.1 - b.0))).unwrap();
    let finding = format!("the memory that grew most went from {before:.0} MiB to a peak of {peak:.0} MiB");
    findings.require(peak - before <= MOST_GROWTH_MIB, finding);

    let [moves] = tables.finish([start..start + time], findings).await;
    let bound = if mix == Mix::Moves { SLOWEST_MOVE } else { SLOWEST_MOVE_BESIDE_WRITES };
    findings.require(moves.are_within(99, bound), format!("running games' moves: {moves}"));
    let finding = format!("{} ms after the flood, a burst was served whole", recovery.as_millis());
    findings.require(recovery <= SLOWEST_RECOVERY, finding);
}

fn judge_answers(calls: &[Record], flood: std::ops::Range<Instant>, capacity: f64, findings: &mut Findings) {
    let strays: Vec<_> =
        calls.iter().filter(|call| !matches!(call.answer, Some(Answer::Served | Answer::Refused))).collect();
    let finding =
        format!("{} of {} calls were neither served nor refused with a time to wait", strays.len(), calls.len());
    let example = strays.first().map(|call| format!(", such as {:?}", call.answer)).unwrap_or_default();
    findings.require(strays.is_empty(), finding + &example);

    let answered = |answer| calls.iter().filter(move |call| call.answer.as_ref() == Some(&answer));
    let refusals: Latencies = answered(Answer::Refused).map(|call| call.took).collect();
    findings.require(refusals.are_within(99, SLOWEST_REFUSAL), format!("refusals: {refusals}"));

    let served = answered(Answer::Served).filter(|call| flood.contains(&(call.due + call.took))).count();
    let rate = served as f64 / (flood.end - flood.start).as_secs_f64();
    findings.require(rate >= LEAST_SHARE_SERVED * capacity, format!("meanwhile it served {rate:.0} calls a second"));
}
