//! Game types, positions and moves. An input is a game type, a position and moves, a line each.

use turnhall_domain::game_type::{GameType, Position};
use turnhall_domain::registry::Registry;

use crate::{Target, check_refusal};

pub const GAME_TYPES: Target = Target {
    name: "game-types",
    seeds: &["chess", "gomoku", "tic-tac-toe", "mnk-3x3-3", "mnk-25x3-25", "mnk-9x7-4-3p"],
    check: |input| game_type(&String::from_utf8_lossy(input)).is_some(),
};

pub const POSITIONS: Target = Target {
    name: "positions",
    seeds: &[
        "chess\nrnbqkbnr/pppp1ppp/8/8/4pP2/8/PPPPP1PP/RNBQKBNR b KQkq f3 0 3",
        "chess\nr3k2r/1P6/8/8/8/8/6p1/R3K2R w Kq - 149 9000",
        "chess\n4k3/8/8/2pP4/8/8/8/4KB2 w - c6",
        "tic-tac-toe\n..o/.x./... x",
        "mnk-4x3-3-4p\nxo../.y../..z. x",
    ],
    check: |input| position(&mut String::from_utf8_lossy(input).splitn(2, '\n')).is_some(),
};

pub const MOVES: Target = Target {
    name: "moves",
    seeds: &[
        "chess\n\ne4\nd5\nexd5\ne7e5\ndxe6\nNf6\nexf7+\nKe7\nfxg8",
        "chess\nr3k2r/1P6/8/8/8/8/6p1/R3K2R w KQkq - 0 1\nO-O-O\ne8h8\nb8=N\ng2h1q",
        "chess\n7k/8/8/8/Q1Q5/8/Q7/7K w - - 0 1\nQa4b3\nKg7\nQc4-f7+",
        "gomoku\n\nh8\nO15\na1",
        "mnk-4x3-3-3p\n\na1\nb1\nc1\na2",
    ],
    check: |input| {
        let input = String::from_utf8_lossy(input);
        let mut lines = input.split('\n');
        // A refused move is skipped, which leaves the fuzzer free to change any line.
        position(&mut lines).is_some_and(|mut position| lines.filter(|text| play(&mut position, text)).count() > 0)
    },
};

fn game_type(name: &str) -> Option<GameType> {
    let registry = Registry::standard();
    let game_type = registry.resolve(name).map_err(check_refusal).ok().filter(|it| !it.is_general())?;
    assert_eq!(registry.resolve(game_type.name()).unwrap().start(), game_type.start());
    check_text(&game_type.start());
    Some(game_type)
}

fn position<'a>(lines: &mut impl Iterator<Item = &'a str>) -> Option<Position> {
    let game_type = game_type(lines.next()?)?;
    let position = match lines.next()? {
        "" => return Some(game_type.start()),
        text => game_type.position(text).map_err(check_refusal).ok()?,
    };
    check_text(&position);
    assert!(position.outcome().is_some() || !position.legal_moves().is_empty(), "{position:?} is stuck");
    // Enough for any chess position, without trying a whole gomoku board.
    for legal in position.legal_moves().iter().take(64) {
        assert!(play(&mut position.clone(), legal), "{legal} is listed for {position:?}, and refused");
    }
    Some(position)
}

fn play(position: &mut Position, text: &str) -> bool {
    let before = position.clone();
    let Ok(played) = position.play(text).map_err(check_refusal) else {
        assert_eq!(*position, before);
        return false;
    };
    assert!(before.legal_moves().contains(&played.text), "{text:?} is not listed for {before:?}");
    for spelling in [&played.text, &played.details.notation] {
        assert_eq!(before.canonical(spelling).unwrap(), played.text);
    }
    check_text(position);
    true
}

/// What the server writes, a client may send back as a start.
fn check_text(position: &Position) {
    let read = position.game_type().position(&position.text());
    assert_eq!(read.unwrap_or_else(|refusal| panic!("{position:?}: {refusal}")), *position);
}
