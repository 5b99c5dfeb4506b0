//! Each mistake that an author can make is named, with its line and its cure.

use std::num::NonZeroUsize;
use std::sync::mpsc;

use serde_json::Value;
use turnhall_domain::rules::{MoveError, Random};
use turnhall_domain::script::Turn;
use turnhall_script::{Instance, Pool, Script, Unanswered};

use crate::{LIARS_DICE, check, counting, game_type};

/// Each row is line 1 and line 8 of the game, the line that is blamed, and words of the message.
async fn assert_refused(rows: &[(&str, &str, usize, &[&str])]) {
    for (before, changes, line, words) in rows {
        let message = check(&counting(before, changes)).await.expect_err(changes);
        let is_named =
            message.starts_with(&format!("rules.js:{line}: ")) && words.iter().all(|it| message.contains(it));
        assert!(is_named, "{before} {changes}\n{message}");
    }
}

#[tokio::test]
async fn sound_scripts_pass() {
    let report = check(&Script::new(LIARS_DICE, "<p>").unwrap()).await.unwrap();
    let manifest = &report.manifest;
    assert_eq!((&*manifest.name, manifest.min_seats, manifest.max_seats), ("liars-dice", 2, 6));
    assert!(manifest.has_secrets && manifest.has_board && report.can_sample && report.moves > 0);
    for (before, changes) in [
        ("", "play(state) { state.count++; state.gone = undefined; return state; }"),
        ("", "view(state) { delete state.count; return state; }"),
        ("const START = { count: 0 };", "setup: () => START"),
        ("const memo = new Map();", "movers: ({ count }) => memo.set(count, [count % 2]).get(count)"),
        (
            "class Bad extends Error { constructor() { super(); this.name = 'Bad'; } }",
            "play(s) { s.count++; new Bad(); }",
        ),
        ("Array.prototype.last = function () { return this.at(-1); };", "movers: (s) => [[s.count % 2].last()]"),
        (
            "",
            "setup: () => structuredClone({ count: new Date(0).getTime() }), step: 1, play(s) { s.count += this.step; }",
        ),
    ] {
        check(&counting(before, changes)).await.expect(changes);
    }
}

#[tokio::test]
async fn a_file_that_is_no_game_is_refused() {
    assert_refused(&[
        ("", "play(state) { state.count++ ) }", 8, &["SyntaxError", "plain JavaScript"]),
        ("import deck from './deck.js';", "", 1, &["deck.js", "turnhall-rules bundle"]),
        ("module.exports = {};", "", 1, &["export default"]),
        ("await new Promise(() => {});", "", 2, &["Remove its `await`"]),
        ("", "outcome: undefined", 2, &["no function `outcome`", "(state) => null"]),
        ("", "view: {}", 2, &["`view` must be a function"]),
        ("", "veiw: () => ({})", 8, &["`veiw`", "Name it `view`"]),
        ("", "playerView: () => ({})", 8, &["Name it `view`"]),
        ("", "viewMove: () => '?'", 2, &["Add `view`"]),
        ("", "players: { min: 1, max: 2 }", 2, &["2 to 32"]),
        ("", "title: 'Two\\nlines'", 2, &["one line"]),
        ("", "name: 'High Card'", 2, &["kebab-case"]),
        ("", "name: 'dice-4p'", 2, &["-4p"]),
        ("", "name: 'hearts'", 2, &["is taken"]),
        ("", "options: { type: 'object', properties: { n: { type: 'whole' } } }", 2, &["schema is wrong"]),
        ("", "options: { type: 'object', required: ['n'] }", 2, &["`default`"]),
    ])
    .await;
    assert!(
        check(&Script::new("", "").unwrap()).await.unwrap_err().starts_with("rules.js:1: The file exports no game")
    );
}

#[tokio::test]
async fn a_function_that_breaks_its_promise_is_refused() {
    assert_refused(&[
        ("", "play(state) { state.hand.pop(); }", 8, &["in `play`: TypeError", r#"0: "up""#]),
        ("", "play() { throw 'no'; }", 8, &["in `play`: no."]),
        ("", "play(state, { refuse }) { refuse('never'); }", 8, &["`legalMoves` lists: never"]),
        ("", "play: (state) => ({ count: state.count + 1 })", 8, &["in place"]),
        ("", "play(state) { state.turn = 1; return { ...state, count: 1 }; }", 8, &["in place"]),
        ("", "play: () => 'INVALID_MOVE'", 8, &["call `refuse("]),
        ("", "play(state, { random }) { random.int(6); }", 8, &["`die(sides)`"]),
        ("", "outcome: () => ({ scores: [1n, 0n] })", 8, &["a score from 0 to 1"]),
        ("", "async play(state) { state.count++; }", 8, &["promise", "remove `async`"]),
        ("", "play(state) { state.count++; Promise.resolve().then(() => {}); }", 8, &["promise"]),
        ("", "options: { type: 'object', properties: { n: {} } }, setup: (it) => it.options.n", 8, &["`n` has no"]),
        ("", "setup() {}", 8, &["`setup` returned undefined"]),
        ("", "setup: ({ random }) => ({ count: random.die() })", 8, &["whole number", "undefined"]),
        ("", "movers: () => 0", 8, &["an array of seats from 0 to 1"]),
        ("", "movers: () => ['0']", 8, &["an array of seats"]),
        ("", "movers: () => []", 8, &["not empty until `outcome`"]),
        ("", "legalMoves: () => [1, 2]", 8, &["[1,2]", "strings"]),
        ("", "legalMoves: () => []", 8, &["at least one move"]),
        ("", "outcome: () => ({ winner: 0 })", 8, &["a score from 0 to 1"]),
        ("", "outcome: () => ({ scores: [10, 3], reason: 'won' })", 8, &["a score from 0 to 1"]),
        ("", "outcome: () => ({ scores: [1, 0], reason: 'Ann won' })", 8, &["kebab-case"]),
        ("", "timeoutMove: () => 'down'", 8, &["\"down\", which is no legal move"]),
        ("", "view: (s) => s, viewMove: () => 1", 8, &["`viewMove` returned 1"]),
        ("", "view: (s) => s, sample: () => ({ count: 2 })", 8, &["another view"]),
        ("", "view: () => ({}), sample: () => ({ count: 1 })", 8, &["other movers"]),
    ])
    .await;
}

#[tokio::test]
async fn what_json_would_change_is_refused() {
    assert_refused(&[
        ("", "setup: () => ({ count: 0, seen: new Set() })", 8, &["`state.seen` a Set", "plain objects"]),
        ("", "setup: () => ({ count: 0, cells: [new Array(3)] })", 8, &["`state.cells[0][0]` undefined"]),
        ("", "play(state) { state.count = state.cont + 1; }", 8, &["`state.count` NaN"]),
        ("", "play(state) { state.next = () => 1; }", 8, &["a function"]),
        ("", "play(state) { state.big = 1n; }", 8, &["a bigint"]),
        ("", "play(state) { state.self = state; }", 8, &["circular"]),
        ("", "play(state) { state.cells = [0]; state.cells[-1] = 1; }", 8, &["`state.cells` an array with a key"]),
        ("class Card {}", "view: () => ({ top: new Card() })", 8, &["`view.top` a Card"]),
        ("", "view() {}", 8, &["`view` undefined"]),
    ])
    .await;
}

#[tokio::test]
async fn nothing_but_the_state_and_stored_chance_can_decide_a_game() {
    assert_refused(&[
        ("", "setup: () => ({ count: Math.random() })", 8, &["Math.random", "Use the `random`"]),
        ("const deck = [1, 2].sort(() => Math.random() - 0.5);", "", 1, &["Math.random"]),
        ("", "play(state) { state.at = Date.now(); }", 8, &["The clock", "time control"]),
        ("", "play(state) { state.at = +new Date(); }", 8, &["The clock"]),
        ("", "play(state) { state.at = new new Date(0).constructor(); }", 8, &["The clock"]),
        ("", "play(state) { state.at = performance.now(); }", 8, &["The clock"]),
        ("", "play() { setTimeout(() => {}); }", 8, &["no timers"]),
        ("", "play() { globalThis.count = 1; }", 8, &["in `state`"]),
        ("", "play() { this.count = 1; }", 8, &["in `state`"]),
        ("let games = 0;", "setup: () => ({ count: 0, id: games++ })", 8, &["Move that into `state`"]),
        ("let count = 0;", "play(state) { state.count = ++count; }", 8, &["`play` gave two results"]),
        ("const deck = [1, 2, 3];", "legalMoves: undefined, setup: () => ({ count: deck.pop() })", 8, &["two results"]),
        ("let turn;", "setup() { turn = 0; return { count: 0 }; }, movers: () => [turn]", 8, &["two results"]),
    ])
    .await;
}

#[tokio::test]
async fn a_script_is_held_to_its_limits() {
    assert_refused(&[
        ("", "play() { for (;;) try { for (;;); } catch {} }", 8, &["half a second", "never ends"]),
        ("", "play() { /(a+)+$/.test('a'.repeat(60) + 'b'); }", 8, &["half a second"]),
        ("", "play() { for (const all = []; ; ) all.push(new ArrayBuffer(1e6)); }", 8, &["64 MB"]),
        ("", "play() { this.play(); }", 8, &["calls itself"]),
        ("", "play(state, { random }) { while (random.die(6) < 7); }", 8, &["20000 random numbers"]),
        ("", "play(state) { state.log = 'x'.repeat(1e6); }", 8, &["`play` made a state", "1000000"]),
        ("", "view: () => 'x'.repeat(1e6)", 8, &["`view` made a view"]),
        ("", "legalMoves: () => ['x'.repeat(4097)]", 8, &["4096"]),
    ])
    .await;
}

#[test]
fn a_refusal_holds_even_if_it_is_caught_and_the_console_is_kept() {
    let script = counting("", "play(s, { move, refuse }) { console.log(move, s, 1); try { refuse('No.'); } catch {} }");
    let instance = Instance::load(&script, true).unwrap();
    let played = instance.play(Turn { seats: 2, state: r#"{"count":0}"#, seat: 0, text: "up" }, &mut Random::seeded(0));
    assert_eq!(played.err(), Some(MoveError::Illegal("No.".into())));
    assert_eq!(instance.take_output(), [r#"up {"count":0} 1"#]);
}

/// Plays `rare` in five games, each after enough other moves that the first audits are over.
fn plays_as_in_a_first_game(variables: &str, next: &str, other_moves: usize) {
    let play = format!("play(s, {{ move }}) {{ if (move == 'rare') s.count = {next}; }}");
    let script = counting(variables, &format!("legalMoves: undefined, {play}"));
    let start = game_type(&script).set_up(&Value::Null, &mut Random::seeded(0)).unwrap();
    (0..other_moves).for_each(|_| _ = start.clone().play("usual").unwrap());
    for _ in 0..5 {
        let mut position = start.clone();
        position.play("rare").unwrap();
        assert_eq!(position.text(), r#"{"count":1}"#, "{variables}");
    }
}

#[test]
fn a_variable_that_only_a_rare_move_changes_does_not_reach_another_game() {
    for (variables, next) in [
        ("let plays = 0;", "++plays"),
        ("var plays = NaN;", "(plays = (plays || 0) + 1)"),
        ("let größe;", "(größe = (größe ?? 0) + 1)"),
        ("const { log } = { log: [] };", "log.push(1)"),
        ("const deck = { cards: [3, 2, 1] };", "deck.cards.pop()"),
        ("const seen = new Set();", "seen.add(seen.size).size"),
        ("const piles = new Map([['a', []]]);", "piles.get('a').push(1)"),
        ("class Card { static made = 0; }", "++Card.made"),
        ("const log = []; function tried() { try { return log.push(1); } catch { return 3; } }", "tried()"),
    ] {
        plays_as_in_a_first_game(variables, next, 200);
    }
}

#[test]
fn a_variable_in_a_closure_is_found_by_an_audit() {
    plays_as_in_a_first_game("const next = (() => { let plays = 0; return () => ++plays; })();", "next()", 0);
}

#[tokio::test]
async fn the_check_tells_of_a_cache_but_not_of_what_only_looks_like_one() {
    for (variables, used, is_changed) in [
        ("const cache = new Map();", "cache.set(s.count, 1)", true),
        ("let table;", "table ??= [1, 2]", true),
        ("let depth = 0;", "depth++; depth--", false),
        ("const WORD = /u/g, BYTES = new Uint8Array(2);", "'up'.replace(WORD, BYTES[0])", false),
        ("class Own extends Error { constructor() { super(); this.name = 'Own'; } }", "new Own()", false),
        ("const CARDS = Array.from({ length: 20000 }, (_, id) => ({ id }));", "CARDS.slice(0, 9).sort()", false),
    ] {
        let report = check(&counting(variables, &format!("play(s) {{ {used}; s.count++; }}"))).await.unwrap();
        assert_eq!(report.changes_variables, is_changed, "{variables}");
    }
}

#[test]
fn a_move_cannot_change_the_built_in_objects() {
    let play = "play(s, { move }) { const [a, b] = move.split(' '); s[a][b] = 1; s.count++; }";
    let script = counting("", &format!("legalMoves: undefined, setup: () => ({{ count: 0, marks: {{}} }}), {play}"));
    let mut position = game_type(&script).set_up(&Value::Null, &mut Random::seeded(0)).unwrap();
    for text in ["__proto__ toJSON", "__proto__ toString", "constructor keys"] {
        assert!(matches!(position.play(text), Err(MoveError::Failed(_))), "{text}");
    }
    position.play("marks constructor").unwrap();
    assert_eq!(position.text(), r#"{"count":1,"marks":{"constructor":1}}"#);
}

#[tokio::test]
async fn a_job_that_never_ends_is_abandoned_and_others_go_on() {
    let (pool, (release, released)) = (Pool::new(NonZeroUsize::MIN), mpsc::channel::<()>());
    let (stuck, beside) = tokio::join!(pool.run("loop", "a", move || released.recv()), pool.run("loop", "b", || 7));
    assert_eq!((stuck, beside), (Err(Unanswered::Abandoned), Ok(7)));
    assert_eq!(pool.run("loop", "a", || 1).await, Err(Unanswered::StillAbandoned));
    assert_eq!(pool.run("loop", "c", || 2).await, Ok(2));
    release.send(()).unwrap();
}
