//! Flags, whichever replica or call comes to them first, and outages.

use std::time::Duration;

use turnhall_proto::internal::v1::PulseRequest;
use turnhall_runtime::{Reason, wire};
use turnhall_testkit::{Stores, on_both_back_ends, refusal};

use super::rig::Replica;

const CLOCK: Duration = Duration::from_secs(10);
const MOMENT: Duration = Duration::from_millis(1);

on_both_back_ends!(
    at_the_deadline_it_is_the_move_or_the_flag_with_the_sweep_on_and_off,
    a_flag_falls_once_with_two_sweeps_and_no_caller,
    a_move_brings_the_next_check_forward,
    no_flag_falls_without_a_pulse_and_the_outage_is_credited,
);

async fn at_the_deadline_it_is_the_move_or_the_flag_with_the_sweep_on_and_off(stores: Stores) {
    let [one, other] = Replica::unlinked(&stores).await;
    for (waited, sweeping) in
        [CLOCK - MOMENT, CLOCK + MOMENT].into_iter().flat_map(|waited| [(waited, true), (waited, false)])
    {
        let id = one.start_timed(CLOCK.as_secs(), 0).await;
        one.clock.advance(waited);
        let sweep = async {
            if sweeping {
                other.sweep().await;
            }
            one.pulse().await;
        };
        let (moved, ()) = tokio::join!(one.make_move(&id, "ann", 1, "h8"), sweep);
        let game = other.game(&id).await;
        assert_eq!(game.sequence, 3, "one event after the join");
        if waited < CLOCK {
            assert_eq!((moved.unwrap().moves, game.result), (vec!["h8".to_owned()], None));
        } else {
            assert_eq!((refusal(moved), game.moves.len()), (Reason::GameOver, 0));
            assert_eq!(game.result.unwrap().reason, "timeout");
        }
    }
}

async fn a_flag_falls_once_with_two_sweeps_and_no_caller(stores: Stores) {
    let [one, other] = Replica::unlinked(&stores).await;
    let id = one.start_timed(CLOCK.as_secs(), 0).await;
    one.play(&id, 1, "h8 h9").await;
    let increment = CLOCK / 2;
    for (wait, ended) in [(CLOCK + increment - MOMENT, false), (MOMENT, true)] {
        one.clock.advance(wait);
        tokio::join!(one.sweep(), other.sweep());
        assert_eq!(one.has_ended(&id).await, ended);
    }
    assert_eq!(one.results().await.iter().map(|result| &result.scores[..]).collect::<Vec<_>>(), [[0.0, 1.0]]);
}

async fn a_move_brings_the_next_check_forward(stores: Stores) {
    let [one, other] = Replica::unlinked(&stores).await;
    let id = one.start_timed(CLOCK.as_secs(), 0).await;
    // Ann is left with 24 s and bob with 6 s, so his deadline comes before the one that the sweep last saw.
    one.play(&id, 1, "a1 a3 b1 b3 c1").await;
    one.clock.advance(CLOCK * 19 / 10);
    one.play(&id, 6, "c3").await;
    other.sweep().await;
    one.play(&id, 7, "h8").await;
    one.clock.advance(CLOCK * 6 / 10);
    other.sweep().await;
    assert!(one.has_ended(&id).await);
}

async fn no_flag_falls_without_a_pulse_and_the_outage_is_credited(stores: Stores) {
    let [one] = Replica::unlinked(&stores).await;
    let id = one.start_timed(CLOCK.as_secs(), 0).await;
    one.clock.advance(CLOCK - Duration::from_secs(1));
    one.sweep().await;
    one.clock.advance(CLOCK * 6);
    one.sweep_without_pulse().await;
    assert!(!one.has_ended(&id).await);

    one.pulse_with(PulseRequest { gateway: "restarted".into(), last: true, ..Default::default() }).await;
    let restarted = Replica::new(one.database.clone(), one.live.clone(), &one.clock).await;
    one.sweep_without_pulse().await;
    let clock = restarted.game(&id).await.clock.unwrap();
    assert_eq!(clock.remaining, [Duration::from_secs(1), CLOCK].map(wire::duration));
    assert_eq!(clock.running_since, Some(wire::timestamp(one.clock.now() + Duration::from_secs(10))));
    one.clock.advance(Duration::from_secs(11));
    restarted.sweep().await;
    assert!(one.has_ended(&id).await);
}
