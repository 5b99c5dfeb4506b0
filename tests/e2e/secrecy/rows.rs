//! A request for every public RPC. The test fills in the ids that a request has fields for.

use serde_json::{Value, json};

use self::When::*;
use crate::harness::{Transport, contract};

#[derive(Clone, Copy, PartialEq)]
pub enum When {
    /// In the middle of a round, and again after the end.
    Twice,
    /// In the middle of a round.
    Once,
    /// After the end.
    After,
    /// In another game, since it would end this one or its player's session.
    Last,
}

/// One that nobody else waits in, so that a ticket leads to no game.
pub fn own_pool(game_type: &str, transport: Transport, caller: usize) -> Value {
    json!({"gameType": game_type, "timeControl": {"perMove": format!("{}s", 600 + 10 * transport as usize + caller)}})
}

pub fn rows(game_type: &str, transport: Transport, caller: usize) -> Vec<(&'static str, When, Value)> {
    let (plain, legal) = (|| json!({}), || json!({"includeLegalMoves": true}));
    let against_bots = json!([{"playerId": "me"}, {"bot": "easy"}, {"bot": "hard"}]);
    let from_seat = |name, seat: usize| (name, Once, json!({"seat": seat, "includeLegalMoves": true}));
    let mut rows = vec![
        ("ListGameTypes", Once, plain()),
        ("GetGameType", Once, json!({"gameType": game_type})),
        (
            "CreateGame",
            Once,
            json!({"gameType": format!("{game_type}-3p"), "seats": against_bots, "includeLegalMoves": true}),
        ),
        ("GetGame", Twice, legal()),
        ("WatchGame", Twice, legal()),
        ("WatchGame", Twice, json!({"afterSequence": 0, "includeLegalMoves": true})),
        ("ListGames", Once, json!({"playerId": ""})),
        ("ListGames", Twice, json!({"playerId": "", "tournamentId": ""})),
        ("ListGames", Twice, json!({"summary": true, "tournamentId": ""})),
        ("ListGames", Once, json!({"playerId": "me", "myTurn": true, "tournamentId": ""})),
        ("ExportGame", Twice, plain()),
        ("ExportGame", Once, json!({"seat": 1})),
        ("ExportWholeGame", Once, plain()),
        ("ImportGames", Once, json!({"text": format!("[GameType \"{game_type}\"]\n\n*")})),
        ("WatchLobby", Once, plain()),
        ("JoinGame", Twice, legal()),
        ("MakeMove", Twice, json!({"moveNumber": 1, "move": "guess", "includeLegalMoves": true})),
        ("MakeMove", Once, json!({"moveNumber": 1, "move": "guess", "seat": 1})),
        ("MakeOffer", Once, json!({"kind": "takeback"})),
        ("MakeOffer", Once, json!({"kind": "draw", "includeLegalMoves": true})),
        ("AnswerOffer", Once, json!({"offerId": "1", "accept": true})),
        ("ClaimDraw", Once, json!({"move": "guess"})),
        ("Undo", Once, plain()),
        ("Redo", Once, plain()),
        ("DeleteGame", Once, plain()),
        ("SendChatMessage", Once, json!({"text": "hello"})),
        ("ListChatMessages", Twice, plain()),
        ("WatchChat", After, plain()),
        ("SuggestMove", Once, json!({"gameType": game_type})),
        //
        ("JoinQueue", Once, own_pool(game_type, transport, caller)),
        ("GetTicket", Once, plain()),
        ("WatchTicket", Once, plain()),
        ("LeaveQueue", Once, plain()),
        //
        ("CreateTournament", Once, json!({"name": "Cup", "gameType": game_type, "format": "swiss"})),
        ("GetTournament", Once, plain()),
        ("ListTournaments", Once, json!({"playerId": ""})),
        ("WatchTournament", Once, plain()),
        ("ListStandings", Once, plain()),
        ("ListBoards", Once, plain()),
        ("ExportTournament", Once, plain()),
        ("JoinTournament", Once, plain()),
        ("WithdrawTournament", Once, plain()),
        ("StartTournament", Once, plain()),
        ("CancelTournament", Once, plain()),
        //
        ("CreateGuest", Once, plain()),
        ("Register", Once, json!({"name": "short", "password": "short"})),
        ("Login", Once, plain()),
        ("RefreshSession", Once, plain()),
        ("GetPlayer", Once, plain()),
        ("UpdatePlayer", Once, plain()),
        ("ListRatingChanges", Once, plain()),
        ("GetLeaderboard", Once, json!({"ratingPool": format!("{game_type}-4p")})),
        ("ListNotifications", Twice, plain()),
        ("WatchNotifications", Once, json!({"afterSequence": 0})),
        ("MarkNotificationsRead", Once, plain()),
        //
        ("CreateExternalSession", Once, plain()),
        ("FindPlayers", Once, plain()),
        ("BanPlayer", Once, plain()),
        ("UnbanPlayer", Once, plain()),
        ("ResetPassword", Once, plain()),
        ("AbortGame", Once, plain()),
        ("PublishGameType", Once, plain()),
        ("ListGameTypeVersions", Once, plain()),
        ("ActivateGameType", Once, json!({"name": game_type})),
        ("RetireGameType", Once, json!({"name": game_type})),
        ("ListPlayers", Once, plain()),
        ("ListTickets", Once, plain()),
        ("ListQueues", Once, plain()),
        ("GetAnyPlayer", Once, plain()),
        ("EditPlayer", Once, plain()),
        ("StartGame", Once, plain()),
        ("GetAnyGame", Once, plain()),
        ("ListAllGames", Once, plain()),
        ("ListAllChatMessages", Once, plain()),
        ("LabelGame", Once, plain()),
        ("PutQueue", Once, plain()),
        ("DeleteQueue", Once, plain()),
        ("ArrangeTournament", Once, plain()),
        ("GetAnyTournament", Once, plain()),
        ("EnterPlayers", Once, plain()),
        ("StartAnyTournament", Once, plain()),
        ("CancelAnyTournament", Once, plain()),
        ("LabelTournament", Once, plain()),
        ("ListEvents", Once, plain()),
        ("WatchEvents", Once, plain()),
        ("CreateWebhook", Once, plain()),
        ("ListWebhooks", Once, plain()),
        ("DeleteWebhook", Once, plain()),
        ("ListWebhookFailures", Once, plain()),
        ("ReplayWebhook", Once, plain()),
        ("ExportPlayer", Twice, json!({"pageToken": "games."})),
        ("BlockPlayer", Once, plain()),
        ("UnblockPlayer", Once, plain()),
        ("ListBlocks", Once, plain()),
        ("CreateReport", Once, plain()),
        ("GetSignInMethods", Once, plain()),
        ("StartProviderSignIn", Once, plain()),
        ("FinishProviderSignIn", Once, plain()),
        ("UnlinkProvider", Once, plain()),
        ("SendVerificationMail", Once, plain()),
        ("VerifyEmail", Once, plain()),
        ("SendResetMail", Once, plain()),
        ("RecoverAccount", Once, plain()),
        ("ListReports", Once, plain()),
        ("GetReport", Once, plain()),
        ("ResolveReport", Once, plain()),
        ("MutePlayer", Once, plain()),
        ("UnmutePlayer", Once, plain()),
        ("SetRole", Once, plain()),
        ("ListStaff", Once, plain()),
        ("ListAuditEntries", Once, plain()),
        ("VoidGame", Once, plain()),
        ("VoidPlayerGames", Once, plain()),
        ("RemoveChatMessage", Once, plain()),
        //
        (if caller == 0 { "Resign" } else { "LeaveGame" }, Last, plain()),
        (if caller == 0 { "LeaveGame" } else { "Resign" }, Last, plain()),
        ("DeletePlayer", Last, plain()),
        ("Logout", Last, plain()),
    ];
    rows.extend([1, 3].into_iter().flat_map(|seat| [from_seat("GetGame", seat), from_seat("WatchGame", seat)]));
    rows
}

#[test]
fn every_rpc_has_a_row() {
    for method in contract::methods() {
        assert!(
            rows("whispers", Transport::Grpc, 0).iter().any(|row| row.0 == method.name()),
            "{} needs a row in `rows`",
            method.name()
        );
    }
}
