//! Offers and claims, judged by the real search, for a bot that would itself play at random.

use turnhall_proto::internal::v1::BotJob;
use turnhall_proto::internal::v1::make_bot_move_request::Action;
use turnhall_testkit::Stores;

use super::rig::Rig;

const QUEEN_UP: &str = "1r2k3/pppp4/8/8/8/8/PPPP4/1R1QK3 w - - 0 1";

fn job(rig: &Rig, game_type: &str, start: &str, moves: &str, seat: i32) -> BotJob {
    let moves = moves.split_whitespace().map(str::to_owned).collect();
    BotJob { start_position: start.into(), moves, seat, level: "easy".into(), ..rig.job("game", game_type, 200) }
}

#[tokio::test]
async fn a_bot_accepts_a_draw_only_when_it_is_lost_or_the_game_is_drawn_or_level_and_late() {
    let rig = Rig::new(&Stores::embedded()).await;
    for (what, game_type, start, moves, accepted) in [
        ("early", "chess", "", "e4 e5", [false, false]),
        ("early", "gomoku", "", "", [false, false]),
        ("a queen up", "chess", QUEEN_UP, "", [false, true]),
        ("an only move", "chess", "7k/1ppp2p1/8/8/8/8/PPPP4/R2QK3 w - - 0 1", "Qh5", [false, true]),
        ("level and late", "chess", "4k3/8/8/p2p2p1/P2P2P1/8/8/4K3 w - - 0 1", "Ke2 Ke7", [true, true]),
        ("solved", "tic-tac-toe", "", "b2 a1 c3 a3", [true, true]),
        ("one cell left", "tic-tac-toe", "", "b2 a1 c3 a3 a2 c2 b3 b1", [true, true]),
        ("an open four", "gomoku", "", "h8 a1 i8 a3 j8 a5 k8 a7", [false, true]),
    ] {
        for (seat, accepted) in (0..).zip(accepted) {
            let offer = BotJob { draw_offered: true, ..job(&rig, game_type, start, moves, seat) };
            assert_eq!(rig.decide(offer).await, Action::AcceptDraw(accepted), "{what}: {game_type}, seat {seat}");
        }
    }
}

#[tokio::test]
async fn a_bot_claims_a_draw_unless_it_stands_better() {
    let rig = Rig::new(&Stores::embedded()).await;
    let (twice, fifty) = ("Ra1 Ra8 Rb1 Rb8 Ra1 Ra8 Rb1", QUEEN_UP.replace("0 1", "100 80"));
    for (start, moves, seat, claim) in [
        (QUEEN_UP, twice.to_owned(), 1, Some("a8b8")),
        (QUEEN_UP, format!("{twice} Rb8"), 0, None),
        (QUEEN_UP, format!("{twice} Rb8 Ra1"), 1, Some("")),
        (QUEEN_UP, "Ra1".to_owned(), 1, None),
        (&fifty, String::new(), 0, None),
        (&fifty, "Ra1".to_owned(), 1, Some("")),
        ("4k3/8/8/8/8/8/8/R3K3 w - - 100 80", String::new(), 0, None),
    ] {
        let claimed = match rig.decide(job(&rig, "chess", start, &moves, seat)).await {
            Action::ClaimDraw(with_move) => Some(with_move),
            _ => None,
        };
        assert_eq!(claimed.as_deref(), claim, "{start}: {moves}");
    }
}
