//! The moves open in a position, worked out by the client, so that replies can stay small.

use cozy_chess::Board;
use cozy_chess::util::display_uci_move;

pub fn open_moves(game_type: &str, position: &str) -> Vec<String> {
    if game_type == "chess" { chess_moves(position) } else { empty_cells(position) }
}

fn chess_moves(fen: &str) -> Vec<String> {
    let mut moves = Vec::new();
    if let Ok(board) = Board::from_fen(fen, false) {
        board.generate_moves(|of_a_piece| {
            moves.extend(of_a_piece.into_iter().map(|each| display_uci_move(&board, each).to_string()));
            false
        });
    }
    moves
}

fn empty_cells(position: &str) -> Vec<String> {
    let rows = position.split(' ').next().unwrap_or_default().rsplit('/').zip(1..);
    let cells =
        rows.flat_map(|(marks, row)| marks.chars().zip('a'..='z').map(move |(mark, column)| (mark, column, row)));
    cells.filter(|(mark, ..)| *mark == '.').map(|(_, column, row)| format!("{column}{row}")).collect()
}
