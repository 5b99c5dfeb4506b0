use std::net::Ipv4Addr;
use std::time::Duration;

use tonic_types::StatusExt;
use turnhall_runtime::{Clock, Lifecycle};
use turnhall_testkit::{live_on, until};

use super::counters::{Key, MOST_COUNTERS, MOST_UNSHARED};
use super::shared::reconcile;
use super::*;
use crate::holder::Holder;

fn counters(limits: &str, clock: &Clock) -> Counters {
    Counters::new(limits.parse().unwrap(), clock.clone(), true)
}

fn address(number: usize) -> Holder {
    Holder::address(Ipv4Addr::from_bits(number as u32).into())
}

fn player(number: usize) -> Holder {
    Holder::Player(number.to_string().into())
}

/// How long a call is told to wait. Zero if it is let in.
fn wait(counters: &Counters, keys: &[Key]) -> Duration {
    counters
        .take(keys)
        .err()
        .map_or(Duration::ZERO, |status| status.get_details_retry_info().unwrap().retry_delay.unwrap())
}

fn admitted(counters: &Counters, keys: &[Key]) -> usize {
    (0..10_000).take_while(|_| counters.take(keys).is_ok()).count()
}

#[test]
fn a_refusal_says_exactly_when_to_retry_and_costs_nothing() {
    let (clock, chat) = (Clock::manual(), [(Rule::Chat, player(1))]);
    let counters = counters("chat=3/10s", &clock);
    assert_eq!(admitted(&counters, &chat), 3);
    assert_eq!([wait(&counters, &chat), wait(&counters, &chat)], [Duration::from_millis(3334); 2]);
    clock.advance(Duration::from_millis(3333));
    assert_eq!(wait(&counters, &chat), Duration::from_millis(1));
    clock.advance(Duration::from_millis(1));
    assert_eq!(admitted(&counters, &chat), 1);
    clock.advance(Duration::from_secs(3600));
    assert_eq!(admitted(&counters, &chat), 3, "a long rest earns no more than one burst");
    assert_eq!(admitted(&counters, &[(Rule::Chat, player(2))]), 3);
}

#[test]
fn a_call_on_several_counters_waits_for_the_slowest_and_takes_all_or_none() {
    let counters = counters("player=2/2s,chat=1/1m", &Clock::manual());
    let both = [(Rule::Player, player(1)), (Rule::Chat, player(1))];
    assert_eq!(admitted(&counters, &both), 1);
    assert_eq!(admitted(&counters, &both[..1]), 1);
    assert_eq!(wait(&counters, &both), Duration::from_secs(60));
}

#[test]
fn the_defaults_do_not_trouble_a_classroom_that_signs_in_polls_plays_bullet_and_chats() {
    let clock = Clock::manual();
    let (counters, school) = (counters("default", &clock), address(1));
    let call = |pupil, class: Option<Class>| {
        let pupil = player(pupil);
        let mut keys = vec![(Rule::Address, school.clone()), (Rule::Player, pupil.clone())];
        keys.extend(class.iter().flat_map(|class| class.counters(&school, Some(&pupil))));
        counters.take(&keys).unwrap();
    };
    for class in [Class::Registration, Class::Registration, Class::SignIn, Class::SignIn, Class::SignIn] {
        (0..60).for_each(|pupil| call(pupil, Some(class)));
    }
    for second in 0..120 {
        for pupil in 0..60 {
            // Ten polls and five moves.
            (0..15).for_each(|_| call(pupil, None));
            if second % 3 == 0 {
                call(pupil, Some(Class::Chat));
                call(pupil, Some(Class::SuggestMove));
            }
        }
        clock.advance(Duration::from_secs(1));
    }
}

#[test]
fn memory_is_bounded_and_a_crowd_does_not_clear_a_busy_counter() {
    let counters = counters("sign-in=1/1h", &Clock::manual());
    let busy = [(Rule::SignIn, address(0))];
    counters.take(&busy).unwrap();
    for number in 1..MOST_COUNTERS + 20_000 {
        counters.take(&[(Rule::SignIn, address(number))]).unwrap();
        assert!(number % 1000 != 0 || counters.take(&busy).is_err());
    }
    assert!(counters.len() <= MOST_COUNTERS);
    assert_eq!(counters.take_unshared().len(), MOST_UNSHARED);
}

#[test]
fn the_flag_changes_only_what_it_names_and_explains_a_mistake() {
    let rate = |text: &str, rule| text.parse::<RateLimits>().unwrap().rate(rule).map(|rate| rate.to_string());
    assert_eq!(rate("chat=5/10s, import=off", Rule::Chat).unwrap(), "5/10s");
    assert_eq!(rate("chat=5/10s, import=off", Rule::Import), None);
    assert_eq!(rate("chat=5/10s", Rule::Player), rate("default", Rule::Player));
    assert!(Rule::ALL.iter().all(|&rule| rate("off", rule).is_none()));
    for (text, hint) in [
        ("on", "`off`, `default`"),
        ("talk=1/1s", "the limits are address, player"),
        ("chat=0/1s", "such as 5/10s"),
        ("chat=5", "such as 5/10s"),
        ("chat=5/0s", "such as 5/10s"),
        ("chat=5/2d", "such as 5/10s"),
    ] {
        assert!(text.parse::<RateLimits>().unwrap_err().contains(hint), "{text}");
    }
}

#[test]
fn the_docs_list_every_limit_with_its_default() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/security.md")).unwrap();
    let defaults: RateLimits = "default".parse().unwrap();
    for &rule in Rule::ALL {
        let row = format!("| `{}` | {} |", rule.name(), defaults.rate(rule).unwrap());
        assert!(page.contains(&row), "docs/security.md needs the row: {row}");
    }
}

#[tokio::test]
async fn replicas_share_a_budget_through_redis_and_count_alone_without_it() {
    let (server, lifecycle) = (turnhall_testkit::Redis::start(), Lifecycle::default());
    let redis = live_on(&server.url(), &lifecycle).await.redis().unwrap().clone();
    // A call costs an hour, so that the real time which passes in Redis is as nothing. The clocks disagree by a day.
    let clocks = [Clock::manual(), Clock::manual()];
    clocks[1].advance(Duration::from_secs(86_400));
    let [a, b] = clocks.each_ref().map(|clock| counters("chat=10/10h", clock));
    let chat = |number| [(Rule::Chat, player(number))];
    let hours = |counters, number| (wait(counters, &chat(number)).as_secs_f64() / 3600.0).round();
    let settle = async || {
        for counters in [&a, &b] {
            reconcile(counters, &redis).await.unwrap();
        }
    };

    (0..6).for_each(|_| a.take(&chat(1)).unwrap());
    b.take(&chat(1)).unwrap();
    settle().await;
    assert_eq!(admitted(&b, &chat(1)), 3);

    // The worst overshoot is a burst for each replica, and it is paid back.
    assert_eq!([admitted(&a, &chat(2)), admitted(&b, &chat(2))], [10, 10]);
    settle().await;
    assert_eq!(hours(&b, 2), 11.0);
    let lifetime: u64 = server.command(&["TTL", "rate:chat:2"]).trim().trim_start_matches(':').parse().unwrap();
    assert!((19 * 3600..=20 * 3600).contains(&lifetime));

    server.command(&["FLUSHALL"]);
    server.command(&["SCRIPT", "FLUSH"]);
    settle().await;
    assert_eq!(hours(&a, 2), 1.0);
    settle().await;
    assert_eq!(hours(&a, 2), 11.0, "a wiped counter is rebuilt from what the replicas know");

    server.stop();
    until("the connection to be lost", async || redis.connection().is_err()).await;
    assert_eq!(admitted(&a, &chat(3)), 10);
    settle().await;
    assert_eq!(hours(&a, 3), 1.0);
    server.resume();
    until("the connection to be back", async || redis.connection().is_ok()).await;
    b.take(&chat(3)).unwrap();
    settle().await;
    assert_eq!(hours(&b, 3), 2.0);
}

#[test]
fn a_counter_is_forgotten_once_its_debt_is_paid_off_and_not_before() {
    let clock = Clock::manual();
    let counters = counters("chat=1/10s,import=1/1h", &clock);
    let import = [(Rule::Import, player(0))];
    assert_eq!(admitted(&counters, &import), 1);
    (1..100).for_each(|number| counters.take(&[(Rule::Chat, player(number))]).unwrap());
    clock.advance(Duration::from_secs(60));
    counters.take(&[(Rule::Chat, player(100))]).unwrap();
    assert_eq!((counters.len(), admitted(&counters, &import)), (2, 0));
}
