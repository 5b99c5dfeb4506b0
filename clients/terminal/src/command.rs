//! What a typed line asks for.

use std::path::PathBuf;

use crate::error::{Result, refused};

#[derive(Debug, PartialEq, Eq)]
pub enum Command {
    /// Any line that is no command. The referee judges it.
    Move(String),
    /// A blank line.
    Nothing,
    Undo,
    Redo,
    Hint,
    Resign,
    /// Claims a draw if the rules allow it, and otherwise offers one where there is someone to ask.
    Draw,
    /// Claims a draw, now or with the move that brings it about.
    ClaimDraw(Option<String>),
    Save {
        path: Option<PathBuf>,
        replace: bool,
    },
    /// Loads the game of that number, from 1.
    Load {
        path: PathBuf,
        number: usize,
    },
    /// Starts again, with another game type if one is named.
    New(Option<String>),
    /// Says who plays each side.
    Seats(Vec<String>),
    /// Makes the offer of that kind.
    Offer(String),
    /// Answers the offer of that kind, or else the newest.
    Answer {
        accept: bool,
        kind: Option<String>,
    },
    /// Leaves, but only a game that can still be called off without a loss.
    Abort,
    Leave,
    Say(String),
    Board,
    Flip,
    LegalMoves,
    History,
    Help,
    Quit,
}

/// The help for the commands that are the same wherever the game is played.
pub const COMMON_HELP: &str = "  moves, history      List the legal moves, or the moves so far
  board, flip         Show the board again, or from the other side
  save [FILE]         Save the game; \"save! FILE\" replaces a file";

impl Command {
    pub fn parse(line: &str) -> Result<Self> {
        let (word, rest) = split_word(line);
        let argument = (!rest.is_empty()).then(|| rest.to_owned());
        let word = word.to_lowercase();
        let bare = match word.as_str() {
            "move" => return argument.map(Self::Move).ok_or_else(|| refused("write the move after \"move\"")),
            "say" => return argument.map(Self::Say).ok_or_else(|| refused("write your message after \"say\"")),
            "accept" | "decline" => {
                return Ok(Self::Answer { accept: word == "accept", kind: argument.map(|kind| kind.to_lowercase()) });
            }
            "draw" if rest.is_empty() => Self::Draw,
            "draw" | "claim" => {
                let (next, after) = split_word(rest);
                let with_move = if next.eq_ignore_ascii_case("draw") { after } else { rest };
                return Ok(Self::ClaimDraw((!with_move.is_empty()).then(|| with_move.to_owned())));
            }
            "save" | "save!" => {
                return Ok(Self::Save { path: argument.as_deref().map(path), replace: word == "save!" });
            }
            "load" => return load(rest),
            "new" => return Ok(Self::New(argument)),
            "seats" => {
                let seats = rest.split([' ', ',']).filter(|seat| !seat.is_empty());
                return Ok(Self::Seats(seats.map(str::to_owned).collect()));
            }
            "" => Self::Nothing,
            "undo" => Self::Undo,
            "redo" => Self::Redo,
            "hint" => Self::Hint,
            "resign" => Self::Resign,
            "takeback" | "pause" | "resume" | "rematch" => Self::Offer(word.clone()),
            "abort" => Self::Abort,
            "leave" => Self::Leave,
            "board" => Self::Board,
            "flip" => Self::Flip,
            "moves" => Self::LegalMoves,
            "history" => Self::History,
            "help" | "?" => Self::Help,
            "quit" | "exit" => Self::Quit,
            "q" if rest.is_empty() => Self::Quit,
            _ => return Ok(Self::Move(line.to_owned())),
        };
        argument.map_or(Ok(bare), |_| Err(refused(format!("type \"{word}\" with nothing after it"))))
    }
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

fn load(arguments: &str) -> Result<Command> {
    if arguments.is_empty() {
        return Err(refused("name the file, as in \"load game.pgn\""));
    }
    let numbered = arguments.rsplit_once(' ').and_then(|(file, number)| Some((file.trim(), number.parse().ok()?)));
    let (file, number) = numbered.unwrap_or((arguments, 1));
    Ok(Command::Load { path: path(file), number })
}

/// No shell stands between the person and this prompt, so quotes and `~` are dealt with here.
fn path(text: &str) -> PathBuf {
    let text = text.trim_matches(['"', '\'']);
    text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or_else(|| text.into())
}
