//! Draws that the rules allow on request.

use serde_json::json;

use super::{DRAWN, FIRST_WINS};
use crate::harness::{Deployment, result};

#[tokio::test]
async fn threefold_counts_a_position_whose_en_passant_capture_was_never_legal() {
    let deployment = Deployment::shared().await;
    for ending in ["1: claim Nb8", "Nb8, 0: claim", "Nb8, 1: claim"] {
        let table = deployment.table(json!({})).await;
        let game = table.script("e4 c5 e5 Qb6 Nf3 Qe6 Ng1 d5 Nf3 Nc6 Ng1 Nb8 Nf3 Nc6 Ng1").await;
        assert_eq!(game.claimable_draw, "");
        let refused = "1: claim -> NO_DRAW_TO_CLAIM, 1: claim a6 -> NO_DRAW_TO_CLAIM, 1: claim Nb7 -> ILLEGAL_MOVE, \
                       0: claim Nb8 -> NOT_YOUR_TURN";
        let game = table.script(&format!("{refused}, {ending}")).await;
        assert_eq!((result(&game), game.moves.len()), ((DRAWN, "threefold-repetition"), 16), "{ending}");
    }
}

#[tokio::test]
async fn the_hundredth_quiet_half_move_only_allows_a_claim() {
    let deployment = Deployment::shared().await;
    let settings = json!({"startPosition": "7k/8/6K1/8/8/8/8/R7 w - - 99 120"});
    for (steps, claimable, expected) in [
        ("0: claim -> NO_DRAW_TO_CLAIM", "", None),
        ("Ra2", "fifty-moves", None),
        ("Ra2, 1: claim", "", Some((DRAWN, "fifty-moves"))),
        ("0: claim Ra2", "", Some((DRAWN, "fifty-moves"))),
        ("0: claim Ra8", "", Some((FIRST_WINS, "checkmate"))),
    ] {
        let table = deployment.table(settings.clone()).await;
        table.script(steps).await;
        let game = table.game().await;
        assert_eq!((&*game.claimable_draw, game.result.is_some().then(|| result(&game))), (claimable, expected));
    }
}
