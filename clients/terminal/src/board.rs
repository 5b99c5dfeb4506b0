//! Drawing a position from its text alone.

use anstyle::{Ansi256Color, AnsiColor, Style};

use crate::cards;
use crate::family::Family;
use crate::look::Look;

/// Enough to draw a game, as a server sends it.
#[derive(Clone, Copy)]
pub struct Board<'a> {
    pub game_type: &'a str,
    pub position: &'a str,
    /// In its canonical spelling, or empty.
    pub last_move: &'a str,
    pub winning_line: &'a [String],
    /// Seen from the other side.
    pub is_flipped: bool,
}

const EMPTY: char = '.';

impl Board<'_> {
    /// Whole lines, each with its line end.
    pub fn draw(&self, look: Look) -> String {
        let picture = match Family::of(self.game_type) {
            Some(Family::Hearts) => serde_json::from_str(self.position).ok().map(|view| cards::draw(&view, look)),
            family => family.map(|family| self.squares(family == Family::Chess, look)),
        };
        picture.unwrap_or_else(|| format!("Position: {}\n", self.position))
    }

    fn squares(&self, is_chess: bool, look: Look) -> String {
        let rows = rows(self.position);
        let in_view =
            |count: usize| (0..count).map(move |index| if self.is_flipped { count - 1 - index } else { index });
        let width = rows.first().map_or(0, Vec::len);
        let letters: String = in_view(width).map(|column| format!("  {}", letter(column))).collect();
        let letters = format!("  {letters}\n");
        let mut text = letters.clone();
        for row in in_view(rows.len()) {
            let number = rows.len() - row;
            let mut line = format!("{number:>2} ");
            for column in in_view(width) {
                let piece = rows[row].get(column).copied().unwrap_or(EMPTY);
                let name = format!("{}{number}", letter(column));
                line += &match is_chess {
                    true => square(piece, (row + column) % 2 == 0, self.last_move.contains(&name), look),
                    false => cell(piece, self.last_move == name, self.winning_line.contains(&name), look),
                };
            }
            text += line.trim_end();
            text.push('\n');
        }
        if rows.len() > 5 { text + &letters } else { text }
    }
}

/// FEN and grid positions both list rows from the top. Only FEN has digits, for runs of empty squares.
fn rows(position: &str) -> Vec<Vec<char>> {
    let expand = |piece: char| match piece.to_digit(10) {
        Some(run) => std::iter::repeat_n(EMPTY, run as usize),
        None => std::iter::repeat_n(piece, 1),
    };
    let placement = position.split(' ').next().unwrap_or_default();
    placement.split('/').map(|row| row.chars().flat_map(expand).collect()).collect()
}

fn letter(column: usize) -> char {
    ('a'..='z').nth(column).unwrap_or('?')
}

fn bracketed(piece: char, is_last_move: bool) -> String {
    if is_last_move { format!("[{piece}]") } else { format!(" {piece} ") }
}

fn cell(mark: char, is_last_move: bool, is_winning: bool, look: Look) -> String {
    let text = bracketed(if is_winning { mark.to_ascii_uppercase() } else { mark }, is_last_move);
    let style = match mark {
        _ if look == Look::Plain => return text,
        'x' => AnsiColor::Red.on_default().bold(),
        'o' => AnsiColor::Cyan.on_default().bold(),
        'y' => AnsiColor::Green.on_default().bold(),
        'z' => AnsiColor::Magenta.on_default().bold(),
        _ => Style::new().dimmed(),
    };
    let style = if is_winning { style.invert() } else { style };
    format!("{style}{text}{style:#}")
}

fn square(piece: char, is_light: bool, is_last_move: bool, look: Look) -> String {
    let Look::Colour { figurines } = look else { return bracketed(piece, is_last_move) };
    let background = match (is_last_move, is_light) {
        (false, true) => 180,
        (false, false) => 137,
        (true, true) => 149,
        (true, false) => 107,
    };
    // Outlined figurines read as white in any ink; letters need an ink of their own.
    let ink = if piece.is_ascii_uppercase() && !figurines { 231 } else { 16 };
    let style = Ansi256Color(ink).on(Ansi256Color(background)).bold();
    let figurine = "KQRBNPkqrbnp".chars().zip('♔'..='♟').find(|&(letter, _)| figurines && letter == piece);
    // The dot keeps the board readable where the shades are lost, as when it is copied.
    let shown = if piece == EMPTY && figurines { '·' } else { figurine.map_or(piece, |(_, figurine)| figurine) };
    format!("{style} {shown} {style:#}")
}

#[cfg(test)]
mod tests {
    use super::*;

    const AFTER_E4: Board = Board {
        game_type: "chess",
        position: "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1",
        last_move: "e2e4",
        winning_line: &[],
        is_flipped: false,
    };

    #[test]
    fn a_flipped_board_turns_both_ways() {
        let drawn = Board { is_flipped: true, ..AFTER_E4 }.draw(Look::Plain);
        let top = ["    h  g  f  e  d  c  b  a", " 1  R  N  B  K  Q  B  N  R", " 2  P  P  P [.] P  P  P  P"];
        assert_eq!(drawn.lines().take(3).collect::<Vec<_>>(), top);
    }

    #[test]
    fn figurines_stand_for_the_right_pieces() {
        let drawn = anstream::adapter::strip_str(&AFTER_E4.draw(Look::Colour { figurines: true })).to_string();
        assert!(
            drawn.contains(" 8  ♜  ♞  ♝  ♛  ♚  ♝  ♞  ♜ ") && drawn.contains(" 1  ♖  ♘  ♗  ♕  ♔  ♗  ♘  ♖ "),
            "{drawn}"
        );
    }

    #[test]
    fn the_widest_grid_fits_in_80_columns() {
        let position = format!("{} x", vec![".".repeat(25); 25].join("/"));
        let board = Board { game_type: "mnk-25x25-5", position: &position, last_move: "y25", ..AFTER_E4 };
        assert_eq!(board.draw(Look::Plain).lines().map(str::len).max(), Some(78));
    }
}
