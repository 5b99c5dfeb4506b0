//! The protocol of the Gomocup tournament and its manager, Piskvork.

mod board;
mod terms;

use std::io::{self, BufRead, Write};
use std::time::{Duration, Instant};

use turnhall_domain::bot_level::BotLevel;
use turnhall_search::Searcher;

use self::board::{Board, Owner};
use self::terms::Terms;
use crate::Point;
use crate::about::{AUTHOR, VERSION};
use crate::lines::{Line, lines, say};

#[derive(clap::Args)]
pub struct Options {
    /// How well to play: easy, novice, medium, advanced, hard, or a number from 400 to 2600
    #[arg(long, default_value = "hard")]
    level: BotLevel,
    /// How many stones in a row win
    #[arg(long, default_value_t = 5)]
    line_length: usize,
    /// Time kept back from each move, for the reply to reach the manager
    #[arg(long, default_value = "20ms", value_parser = humantime::parse_duration)]
    move_overhead: Duration,
    /// Stop each search after this many positions, in place of the manager's time limits
    #[arg(long)]
    nodes: Option<u64>,
    /// Choose between equal moves the same way on every run
    #[arg(long)]
    seed: Option<u64>,
}

pub(crate) fn serve(options: &Options, input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    let mut engine = Engine { options, terms: Terms::default(), board: None, listing: None, searcher: None };
    for line in lines(input) {
        let reply = match line? {
            Line::Text(line) if line.eq_ignore_ascii_case("END") => return Ok(()),
            Line::Text(line) => engine.obey(&line),
            Line::TooLong => Err("the line is too long".into()),
        };
        if let Some(reply) = reply.unwrap_or_else(|cause| Some(format!("ERROR {cause}"))) {
            say(&mut output, &reply)?;
        }
    }
    if engine.listing.is_some() { say(&mut output, "ERROR the input ended before BOARD's DONE") } else { Ok(()) }
}

struct Engine<'a> {
    options: &'a Options,
    terms: Terms,
    board: Option<Board>,
    /// Between `BOARD` and `DONE`: the board so far, or its first fault.
    listing: Option<Result<Board, String>>,
    /// With the size of its table.
    searcher: Option<(Searcher, usize)>,
}

impl Engine<'_> {
    fn obey(&mut self, line: &str) -> Result<Option<String>, String> {
        if let Some(listing) = self.listing.take() {
            if line.eq_ignore_ascii_case("DONE") {
                return self.move_on(listing?).map(Some);
            }
            self.listing = Some(listing.and_then(|mut board| board.place_listed(line).map(|()| board)));
            return Ok(None);
        }
        let (command, rest) = split_word(line);
        Ok(Some(match command.to_ascii_uppercase().as_str() {
            "START" => {
                let size = rest.parse().map_err(|_| "expected the board's size, such as START 15")?;
                self.start(Board::new(size, size, self.options.line_length)?)
            }
            "RECTSTART" => {
                let Point { x: width, y: height } = rest.parse()?;
                self.start(Board::new(width, height, self.options.line_length)?)
            }
            "RESTART" => self.start(self.empty_board()?),
            "BEGIN" => self.move_on(self.board()?)?,
            "TURN" => self.move_on(self.board_with(rest.parse()?, Owner::Opponent)?)?,
            "BOARD" => {
                self.listing = Some(self.empty_board());
                return Ok(None);
            }
            "PLAY" => {
                let point = rest.parse()?;
                self.board = Some(self.board_with(point, Owner::Engine)?);
                point.to_string()
            }
            "TAKEBACK" => {
                let mut board = self.board()?;
                board.take_back(rest.parse()?)?;
                self.board = Some(board);
                "OK".into()
            }
            "INFO" => {
                let (key, value) = split_word(rest);
                self.terms.set(key, value);
                return Ok(None);
            }
            "ABOUT" => format!(r#"name="Turnhall", version="{VERSION}", author="{AUTHOR}""#),
            _ => "UNKNOWN Turnhall has no such command".into(),
        }))
    }

    /// A copy, so that a refused command changes nothing.
    fn board(&self) -> Result<Board, String> {
        self.board.clone().ok_or_else(|| "there is no board yet; send START first".into())
    }

    fn empty_board(&self) -> Result<Board, String> {
        let mut board = self.board()?;
        board.clear();
        Ok(board)
    }

    fn board_with(&self, point: Point, owner: Owner) -> Result<Board, String> {
        let mut board = self.board()?;
        board.place(point, owner)?;
        Ok(board)
    }

    fn start(&mut self, board: Board) -> String {
        self.board = Some(board);
        self.terms.restart();
        self.searcher = None;
        // Making the table now keeps it off the first move's clock.
        self.searcher();
        "OK".into()
    }

    fn searcher(&mut self) -> &mut Searcher {
        let size = self.terms.table_size;
        self.searcher.take_if(|(_, made)| *made != size);
        &mut self.searcher.get_or_insert_with(|| (Searcher::with_table_size(size), size)).0
    }

    /// Adopts the board, and adds the engine's move to it.
    fn move_on(&mut self, mut board: Board) -> Result<String, String> {
        let began = Instant::now();
        self.terms.check_rule()?;
        let position = board.position()?;
        let Options { level, nodes: most_nodes, seed, move_overhead, .. } = *self.options;
        let level = level.check(position.game_type()).map_err(|error| error.to_string())?;
        let budget = self.terms.budget().saturating_sub(move_overhead);
        let mut stop = |nodes| most_nodes.map_or_else(|| began.elapsed() >= budget, |most| nodes >= most);
        let answer = self.searcher().search(&position, level, seed.unwrap_or_else(|| fastrand::u64(..)), &mut stop);
        let Some(answer) = answer else {
            self.board = Some(board);
            return Err("the game is over".into());
        };
        let point = Point::from_move(board.grid, &answer.best_move)?;
        board.place(point, Owner::Engine)?;
        self.board = Some(board);
        self.terms.spend(began.elapsed());
        Ok(format!("MESSAGE depth {} eval {} nodes {}\n{point}", answer.depth, answer.evaluation, answer.nodes))
    }
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}
