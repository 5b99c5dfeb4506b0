//! A script's game as a log: what is stored, and what it takes to read it back.

use turnhall_domain::decide;
use turnhall_domain::decide::{Action, BotAction, Command};
use turnhall_domain::game::{Event, Game, Occupant, Refusal, Setup, Step, Viewer};
use turnhall_domain::registry::Registry;
use turnhall_domain::rules::MoveError;
use turnhall_domain::time::Moment;
use turnhall_script::Script;

use crate::{counting, game_type};

const ENDLESS: &str = "outcome: () => null, legalMoves: undefined,";

/// One player in every seat.
struct Board {
    game: Game,
    log: Vec<String>,
}

impl Board {
    fn new(script: &Script, seats: usize) -> Self {
        let game_type = game_type(script).with_seats(seats).unwrap();
        let setup = Setup::new(&game_type.start(), vec![Occupant::Player("ann".into()); seats]);
        let Step { event, game } = decide::creation(setup, &game_type, Moment(0)).unwrap();
        Self { game, log: vec![event.encode()] }
    }

    fn act(&mut self, action: Action) -> Result<(), Refusal> {
        let step = decide::command(&self.game, &Command { player: "ann".into(), request_id: None, action }, Moment(1))?
            .unwrap();
        self.game = step.game;
        self.log.push(step.event.encode());
        Ok(())
    }

    fn play(&mut self, text: &str) -> Result<(), Refusal> {
        let number = self.game.plies().len() + 1;
        self.act(Action::Move { seat: None, number, text: text.into(), expected_sequence: None })
    }
}

/// Not yet evaluated.
fn fold(script: &Script, log: &[impl AsRef<str>]) -> Game {
    let (registry, mut events) = (Registry::standard(), log.iter().map(|text| Event::decode(text.as_ref()).unwrap()));
    registry.scripts().hold(game_type(script));
    let first = Game::from_first(&events.next().unwrap(), &registry).unwrap();
    events.fold(first, |game, event| game.after(&event).unwrap())
}

fn position(game: &Game) -> String {
    game.seen_by(Viewer::SPECTATOR).position()
}

#[test]
fn every_prefix_of_a_log_gives_the_game_that_was_played() {
    let script = counting("", &format!("{ENDLESS} play(state, {{ random }}) {{ state.count += random.die(1000); }}"));
    let mut board = Board::new(&script, 2);
    for _ in 0..70 {
        board.play("up").unwrap();
        assert_eq!(fold(&script, &board.log).evaluated().unwrap(), board.game);
    }
    let snapshots: Vec<_> = (0..board.log.len()).filter(|&moves| board.log[moves].contains("snapshot")).collect();
    assert_eq!(snapshots, [0, 32, 64]);
}

#[test]
fn a_game_is_read_without_playing_it_again_and_damage_is_noticed() {
    let mut board = Board::new(&counting("", ENDLESS), 2);
    (0..35).for_each(|_| board.play("up").unwrap());
    let script = counting("", &format!("{ENDLESS} play() {{ throw 1; }}"));
    assert_eq!(position(&fold(&script, &board.log).evaluated().unwrap()), r#"{"count":35}"#);
    board.log[32] = board.log[32].replace(":32}", ":23}");
    assert_eq!(fold(&script, &board.log).evaluated().unwrap_err().cause, "a stored state is damaged");
}

#[test]
fn a_bot_plays_another_move_if_its_own_fails_and_the_game_is_aborted_if_all_do() {
    for (sound_move, reason) in [("c", None), ("none", Some("rules-failed"))] {
        let play = format!("play(s, {{ move }}) {{ if (move != '{sound_move}') throw 1; s.count++; }}");
        let game_type = game_type(&counting("", &format!("legalMoves: () => ['a', 'b', 'c'], {play}")));
        let setup = Setup::new(&game_type.start(), vec![Occupant::Bot("easy".parse().unwrap()); 2]);
        let game = decide::creation(setup, &game_type, Moment(0)).unwrap().game;
        let game = decide::bot_action(&game, 1, &BotAction::Move("b".into()), Moment(1)).unwrap().unwrap().game;
        assert_eq!((game.plies().len() == 1, game.ending().map(|it| &*it.outcome.reason)), (reason.is_none(), reason));
    }
}

#[test]
fn a_bot_whose_move_never_ends_is_asked_again_for_a_minute_and_then_the_game_is_aborted() {
    let game_type = game_type(&counting("", "legalMoves: () => ['a'], play() { for (;;); }"));
    let setup = Setup::new(&game_type.start(), vec![Occupant::Bot("easy".parse().unwrap()); 2]);
    let game = decide::creation(setup, &game_type, Moment(0)).unwrap().game;
    let answer_at = |time| decide::bot_action(&game, 1, &BotAction::Move("a".into()), Moment(time));
    assert!(matches!(answer_at(59_999), Err(Refusal::Move(_))));
    let outcome = answer_at(60_000).unwrap().unwrap().event.result.unwrap();
    assert_eq!((&*outcome.reason, outcome.scores.len()), ("rules-failed", 0));
}

#[test]
fn moves_are_undone_and_redone_across_a_snapshot() {
    let script = counting("", ENDLESS);
    let mut board = Board::new(&script, 2);
    (0..35).for_each(|_| board.play("up").unwrap());
    for (action, count) in
        [(Action::Undo { steps: 10 }, 25), (Action::Redo { steps: 8 }, 33), (Action::Undo { steps: 2 }, 31)]
    {
        board.act(action).unwrap();
        assert_eq!(position(&board.game), format!(r#"{{"count":{count}}}"#));
    }
    (0..2).for_each(|_| board.play("again").unwrap());
    assert_eq!(position(&fold(&script, &board.log).evaluated().unwrap()), r#"{"count":33}"#);
}

#[test]
fn a_move_that_fails_or_leads_to_a_state_that_cannot_be_shown_changes_nothing() {
    let play = "play(s, { move, refuse }) { s.count++; s.last = move; if (move == 'no') refuse('Not that.'); },";
    let view = "view(s) { if (s.last == 'bad') throw Error('the ace'); return s.count; }";
    let mut board = Board::new(&counting("", &format!("{ENDLESS} {play} {view}")), 2);
    assert_eq!(board.play("no"), Err(MoveError::Illegal("Not that.".into()).into()));
    assert_eq!(board.play("bad").unwrap_err().to_string(), "the game's rules failed, and nothing has changed");
    for text in [" ", "?", &"x".repeat(4097)] {
        assert!(matches!(board.play(text), Err(Refusal::Move(MoveError::Malformed(_)))));
    }
    board.play(" fine ").unwrap();
    assert_eq!((position(&board.game), board.log.len()), ("1".to_owned(), 2));
}

#[test]
fn each_viewer_is_shown_a_move_as_the_rules_say_after_a_restart_too() {
    let views = "view: () => ({}), viewMove: (s, { move }, viewer) => (viewer === null ? null : move[0] + s.count)";
    let script = counting("", views);
    let mut board = Board::new(&script, 2);
    board.log[0] = board.log[0].replacen(r#"{"player":"ann"}]"#, r#"{"player":"bob"}]"#, 1);
    board.play("up").unwrap();
    let game = fold(&script, &board.log);
    let seen = |player| game.seen_by(Viewer::of(&game, player, None)).ply(game.plies().last().unwrap()).text;
    assert_eq!([Some("ann"), Some("bob"), None].map(seen), ["up", "u0", "?"]);
}

#[test]
fn without_legal_moves_there_are_no_bots_and_a_leaver_ends_the_game() {
    let script = counting("", &format!("{ENDLESS} players: {{ min: 2, max: 3 }}"));
    let (mut board, game_type) = (Board::new(&script, 3), game_type(&script));
    board.act(Action::Resign).unwrap();
    assert_eq!(board.game.ending().unwrap().outcome.scores, [0.0, 0.5, 0.5]);
    let seats = vec![Occupant::Player("ann".into()), Occupant::Bot("easy".parse().unwrap())];
    assert_eq!(
        decide::creation(Setup::new(&game_type.start(), seats), &game_type, Moment(0)).err(),
        Some(Refusal::NoBots)
    );
}

/// Every later release must read these events.
#[test]
fn the_stored_form_is_kept() {
    let script =
        counting("", "play(state, { random }) { state.count += random.die(6); }, view: (state) => state.count");
    let log = Vec::from_iter(include_str!("format-3.jsonl").lines());
    assert_eq!(position(&fold(&script, &log).evaluated().unwrap()), "3");
    assert_eq!(Event::decode(log[1]).unwrap().encode(), log[1]);
}

#[test]
fn a_log_folds_on_from_a_game_that_has_dropped_its_evaluation() {
    let mut board = Board::new(&counting("", ENDLESS), 2);
    board.play("up").unwrap();
    let checkpoint = Game::clone(&std::sync::Arc::new(board.game.clone()).unevaluated());
    assert_eq!((position(&checkpoint), checkpoint.clone().evaluated().unwrap()), (String::new(), board.game.clone()));
    board.play("up").unwrap();
    let event = Event::decode(board.log.last().unwrap()).unwrap();
    assert_eq!(checkpoint.after(&event).unwrap().evaluated().unwrap(), board.game);
}
