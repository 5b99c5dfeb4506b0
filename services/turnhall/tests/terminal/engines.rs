use crate::turnhall;

#[test]
fn the_program_is_a_chess_engine_and_a_gomoku_engine() {
    let chess = turnhall(&["uci"], "uci\nposition startpos moves f2f3 e7e5 g2g4\ngo nodes 1000\n");
    chess.says(&["uciok", "score mate 1", "bestmove d8h4"]);
    let gomoku = turnhall(&["gomocup", "--line-length", "3"], "START 3\nBOARD\n0,0,2\n1,1,1\n1,0,2\nDONE\nEND\n");
    gomoku.says(&["OK\n", "\n2,0\n"]);
}
