use crate::turnhall;

#[test]
fn the_last_line_is_the_count() {
    let kiwipete = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";
    for (arguments, count) in [
        (&["perft", "--position", kiwipete, "--depth", "3"][..], "97862"),
        (&["perft", "--depth", "0"], "1"),
        (&["perft", "--game-type", "tic-tac-toe", "--depth", "6"], "54720"),
    ] {
        assert_eq!(turnhall(arguments, "").stdout.lines().last(), Some(count));
    }
}

#[test]
fn a_bad_position_is_explained() {
    let run = turnhall(&["perft", "--position", "8/8/8/8/8/8/8/K7 w - -", "--depth", "1"], "");
    assert_eq!((run.code, &*run.stdout, &*run.stderr), (Some(1), "", "error: black has no king\n"));
}
