//! Every public RPC against every kind of caller.

use serde_json::{Value, json};

use self::Scene::*;
use super::site::{OK, PASSWORD, Site, User, take_turns, text};
use crate::backend::receiver::Receiver;
use crate::harness::{Refusal, Transport, contract, eventually};
use crate::tournaments::cup;

/// The owner has the account, ticket or game that a request names. The seated player is the owner's opponent.
const CALLERS: [&str; 8] = ["none", "stranger", "seated", "owner", "banned", "moderator", "admin", "admin key"];
type Outcomes = [&'static str; CALLERS.len()];

/// An RPC for players. A ban revokes a player's sessions, staff are strangers, and the admin key is no access token.
const fn players(none: &'static str, stranger: &'static str, seated: &'static str, owner: &'static str) -> Outcomes {
    [none, stranger, seated, owner, "SESSION_REVOKED", stranger, stranger, "TOKEN_INVALID"]
}

const MISSING: &str = "TOKEN_MISSING";
const PRIVATE: &str = "GAME_PRIVATE";
const UNSEATED: &str = "NOT_SEATED";
const NO_KEY: &str = "ADMIN_KEY_REQUIRED";

const ANYONE: Outcomes = players(OK, OK, OK, OK);
const SIGNED_IN: Outcomes = players(MISSING, OK, OK, OK);
const GUESTS: Outcomes =
    [OK, OK, OK, OK, "SESSION_REVOKED", "ALREADY_REGISTERED", "ALREADY_REGISTERED", "TOKEN_INVALID"];
const MEMBERS: Outcomes = players(PRIVATE, PRIVATE, OK, OK);
const SIGNED_IN_MEMBERS: Outcomes = players(MISSING, PRIVATE, OK, OK);
const SEATED: Outcomes = players(MISSING, UNSEATED, OK, OK);
const OWN_BOARD: Outcomes = players(MISSING, UNSEATED, UNSEATED, OK);
const OWN_ACCOUNT: Outcomes = players(MISSING, "NOT_YOUR_ACCOUNT", "NOT_YOUR_ACCOUNT", OK);
const OWN_TICKET: Outcomes = players(MISSING, "TICKET_NOT_FOUND", "TICKET_NOT_FOUND", OK);
const ORGANISER: Outcomes = players(MISSING, "NOT_ORGANISER", "NOT_ORGANISER", OK);
const ENTRANTS: Outcomes = players("TOURNAMENT_PRIVATE", "TOURNAMENT_PRIVATE", OK, OK);
const MODERATOR: Outcomes = [NO_KEY, NO_KEY, NO_KEY, NO_KEY, NO_KEY, OK, OK, OK];
const ADMIN: Outcomes = [NO_KEY, NO_KEY, NO_KEY, NO_KEY, NO_KEY, NO_KEY, OK, OK];
const KEY: Outcomes = [NO_KEY, NO_KEY, NO_KEY, NO_KEY, NO_KEY, NO_KEY, NO_KEY, OK];

/// For a call that gets past the check of its caller, and no further on a server with no mail or provider.
const fn refused_as(reason: &'static str, none: &'static str) -> Outcomes {
    players(none, reason, reason, reason)
}

/// What exists before the call. It is made anew for each caller.
#[derive(Clone, Copy, Debug)]
enum Scene {
    Guests,
    /// The owner has a name and a password.
    Registered,
    Queued,
    /// Everyone has a notification.
    Invited,
    /// With a line of chat, and an offer from the owner, who is to move.
    Public,
    Private,
    /// A public game that is over, with a line of chat from a spectator.
    Finished,
    /// The position has stood three times.
    Repeated,
    /// The owner's practice board, with one move made and one undone.
    Practice,
    /// The owner's, with a seat open.
    Room,
    /// The owner organises it, and has entered it with the seated player.
    PublicCup,
    PrivateCup,
    NamedQueue,
    /// Each of the eight callers gets a webhook, and a server allows 32. So at most three rows may use this scene.
    Webhook,
    /// A report about the owner.
    Reported,
}

/// The scene gives a request the ids, tokens and names that it leaves out.
fn table() -> Vec<(&'static str, Scene, Value, Outcomes)> {
    let (plain, me, chess) = (|| json!({}), || json!({"playerId": "me"}), || json!({"gameType": "chess"}));
    vec![
        ("CreateGuest", Guests, plain(), ANYONE),
        ("Register", Guests, json!({"password": PASSWORD}), GUESTS),
        ("Login", Registered, json!({"password": PASSWORD}), ANYONE),
        ("RefreshSession", Guests, plain(), ANYONE),
        ("Logout", Guests, plain(), SIGNED_IN),
        ("GetPlayer", Guests, plain(), ANYONE),
        ("GetPlayer", Guests, me(), SIGNED_IN),
        ("ListPlayers", Registered, plain(), ANYONE),
        ("ListPlayers", Guests, json!({"playerIds": ["me"], "name": ""}), SIGNED_IN),
        ("UpdatePlayer", Guests, plain(), OWN_ACCOUNT),
        ("DeletePlayer", Guests, plain(), OWN_ACCOUNT),
        ("ListRatingChanges", Guests, plain(), ANYONE),
        ("ListRatingChanges", Guests, me(), SIGNED_IN),
        ("GetLeaderboard", Guests, json!({"ratingPool": "chess"}), ANYONE),
        ("ListNotifications", Guests, plain(), SIGNED_IN),
        ("MarkNotificationsRead", Guests, plain(), SIGNED_IN),
        ("WatchNotifications", Invited, plain(), SIGNED_IN),
        //
        ("BlockPlayer", Guests, plain(), players(MISSING, OK, OK, "INVALID_FIELD")),
        ("UnblockPlayer", Guests, plain(), SIGNED_IN),
        ("ListBlocks", Guests, plain(), SIGNED_IN),
        ("CreateReport", Public, json!({"reason": "abuse"}), players(MISSING, OK, OK, "INVALID_FIELD")),
        ("CreateReport", Private, json!({"reason": "abuse"}), players(MISSING, PRIVATE, OK, "INVALID_FIELD")),
        ("ExportPlayer", Guests, plain(), SIGNED_IN),
        ("GetSignInMethods", Guests, plain(), ANYONE),
        ("StartProviderSignIn", Guests, plain(), refused_as("INVALID_FIELD", "INVALID_FIELD")),
        ("StartProviderSignIn", Guests, json!({"link": true}), refused_as("INVALID_FIELD", MISSING)),
        ("FinishProviderSignIn", Guests, plain(), refused_as("INVALID_FIELD", "INVALID_FIELD")),
        ("UnlinkProvider", Guests, plain(), refused_as("INVALID_FIELD", MISSING)),
        ("SendVerificationMail", Guests, plain(), refused_as("DISABLED", MISSING)),
        ("VerifyEmail", Guests, plain(), refused_as("INVALID_LINK", MISSING)),
        ("SendResetMail", Guests, plain(), refused_as("DISABLED", "DISABLED")),
        ("RecoverAccount", Guests, plain(), refused_as("INVALID_LINK", "INVALID_LINK")),
        //
        ("JoinQueue", Guests, chess(), SIGNED_IN),
        ("ListTickets", Queued, plain(), SIGNED_IN),
        ("GetTicket", Queued, plain(), OWN_TICKET),
        ("LeaveQueue", Queued, plain(), OWN_TICKET),
        ("WatchTicket", Queued, plain(), OWN_TICKET),
        //
        ("ListGameTypes", Guests, plain(), ANYONE),
        ("GetGameType", Guests, chess(), ANYONE),
        ("ListQueues", Guests, plain(), ANYONE),
        ("CreateGame", Guests, chess(), SIGNED_IN),
        ("ImportGames", Guests, json!({"text": "1. e4 1-0"}), SIGNED_IN),
        ("ListGames", Guests, plain(), ANYONE),
        ("ListGames", Guests, me(), SIGNED_IN),
        ("WatchLobby", Guests, plain(), ANYONE),
        ("GetGame", Public, plain(), ANYONE),
        ("GetGame", Private, plain(), MEMBERS),
        ("WatchGame", Public, plain(), ANYONE),
        ("WatchGame", Private, plain(), MEMBERS),
        ("ExportGame", Public, plain(), ANYONE),
        ("ExportGame", Private, plain(), MEMBERS),
        ("ListChatMessages", Public, plain(), ANYONE),
        ("ListChatMessages", Private, plain(), MEMBERS),
        ("WatchChat", Finished, plain(), ANYONE),
        ("WatchChat", Private, plain(), MEMBERS),
        ("SendChatMessage", Public, json!({"text": "hi"}), SIGNED_IN),
        ("SendChatMessage", Private, json!({"text": "hi"}), SIGNED_IN_MEMBERS),
        ("JoinGame", Room, plain(), SIGNED_IN),
        ("JoinGame", Public, plain(), players(MISSING, "GAME_FULL", OK, OK)),
        ("JoinGame", Private, plain(), SIGNED_IN_MEMBERS),
        ("LeaveGame", Public, plain(), SEATED),
        ("MakeMove", Public, json!({"moveNumber": 1, "move": "e4"}), players(MISSING, UNSEATED, "NOT_YOUR_TURN", OK)),
        ("Resign", Public, plain(), SEATED),
        ("MakeOffer", Public, json!({"kind": "pause"}), SEATED),
        ("AnswerOffer", Public, json!({"accept": false}), SEATED),
        ("ClaimDraw", Repeated, plain(), SEATED),
        ("Undo", Practice, plain(), OWN_BOARD),
        ("Redo", Practice, plain(), OWN_BOARD),
        ("DeleteGame", Practice, plain(), players(MISSING, "CANNOT_DELETE", "CANNOT_DELETE", OK)),
        //
        ("CreateTournament", Guests, cup(plain()), SIGNED_IN),
        ("ListTournaments", Guests, plain(), ANYONE),
        ("ListTournaments", Guests, me(), SIGNED_IN),
        ("GetTournament", PublicCup, plain(), ANYONE),
        ("GetTournament", PrivateCup, plain(), ENTRANTS),
        ("WatchTournament", PublicCup, plain(), ANYONE),
        ("WatchTournament", PrivateCup, plain(), ENTRANTS),
        ("ListStandings", PublicCup, plain(), ANYONE),
        ("ListStandings", PrivateCup, plain(), ENTRANTS),
        ("ListBoards", PublicCup, plain(), ANYONE),
        ("ListBoards", PrivateCup, plain(), ENTRANTS),
        ("ExportTournament", PublicCup, plain(), ANYONE),
        ("ExportTournament", PrivateCup, plain(), ENTRANTS),
        ("JoinTournament", PublicCup, plain(), SIGNED_IN),
        ("JoinTournament", PrivateCup, plain(), players(MISSING, "TOURNAMENT_PRIVATE", OK, OK)),
        ("JoinTournament", PublicCup, json!({"bot": "easy"}), ORGANISER),
        ("WithdrawTournament", PublicCup, json!({"entrantId": ""}), players(MISSING, "NOT_ENTERED", OK, OK)),
        ("WithdrawTournament", PublicCup, plain(), ORGANISER),
        ("StartTournament", PublicCup, plain(), ORGANISER),
        ("CancelTournament", PublicCup, plain(), ORGANISER),
        //
        ("SuggestMove", Guests, json!({"gameType": "tic-tac-toe", "level": "easy"}), ANYONE),
        //
        ("CreateExternalSession", Guests, json!({"externalId": "7"}), KEY),
        ("FindPlayers", Guests, json!({"query": "a"}), MODERATOR),
        ("BanPlayer", Guests, plain(), MODERATOR),
        ("UnbanPlayer", Guests, plain(), MODERATOR),
        ("ResetPassword", Registered, json!({"password": PASSWORD}), ADMIN),
        ("AbortGame", Public, plain(), MODERATOR),
        ("ExportWholeGame", Private, plain(), KEY),
        ("PublishGameType", Guests, json!({"source": crate::scripts::counting(1, "")}), ADMIN),
        ("ListGameTypeVersions", Guests, plain(), ADMIN),
        ("RetireGameType", Guests, json!({"name": "counting"}), ADMIN),
        ("ActivateGameType", Guests, json!({"name": "counting"}), ADMIN),
        ("GetAnyPlayer", Guests, plain(), MODERATOR),
        ("EditPlayer", Guests, plain(), MODERATOR),
        ("StartGame", Guests, json!({"gameType": "chess", "seats": [{"externalId": "7"}, {"bot": "easy"}]}), KEY),
        ("GetAnyGame", Private, plain(), MODERATOR),
        ("ListAllGames", Guests, plain(), MODERATOR),
        ("ListAllChatMessages", Private, plain(), MODERATOR),
        ("LabelGame", Private, plain(), KEY),
        ("PutQueue", Guests, chess(), ADMIN),
        ("DeleteQueue", NamedQueue, plain(), ADMIN),
        ("ArrangeTournament", Guests, cup(plain()), KEY),
        ("GetAnyTournament", PrivateCup, plain(), MODERATOR),
        ("EnterPlayers", PrivateCup, json!({"players": [{"externalId": "7"}]}), ADMIN),
        ("StartAnyTournament", PrivateCup, plain(), ADMIN),
        ("LabelTournament", PrivateCup, plain(), KEY),
        ("ListEvents", Guests, plain(), KEY),
        ("WatchEvents", Guests, plain(), KEY),
        ("CancelAnyTournament", PrivateCup, plain(), MODERATOR),
        ("CreateWebhook", Guests, plain(), KEY),
        ("ListWebhooks", Guests, plain(), ADMIN),
        ("ListWebhookFailures", Webhook, plain(), ADMIN),
        ("ReplayWebhook", Webhook, plain(), ADMIN),
        ("DeleteWebhook", Webhook, plain(), ADMIN),
        ("EditPlayer", Guests, json!({"trustedMetadata": {"coins": "9"}}), KEY),
        ("ListReports", Guests, plain(), MODERATOR),
        ("GetReport", Reported, plain(), MODERATOR),
        ("ResolveReport", Reported, plain(), MODERATOR),
        ("MutePlayer", Guests, plain(), MODERATOR),
        ("UnmutePlayer", Guests, plain(), MODERATOR),
        ("SetRole", Registered, json!({"role": "moderator"}), ADMIN),
        ("ListStaff", Guests, plain(), MODERATOR),
        ("ListAuditEntries", Guests, plain(), MODERATOR),
        ("VoidGame", Finished, plain(), MODERATOR),
        ("VoidPlayerGames", Finished, plain(), MODERATOR),
        ("RemoveChatMessage", Private, json!({"sequence": 1}), MODERATOR),
    ]
}

impl Scene {
    /// Returns what a request may name.
    async fn set(self, [stranger, seated, owner, admin]: [&User; 4], url: &str) -> Value {
        let mut known =
            json!({"playerId": owner.id, "name": owner.id, "refreshToken": owner.refresh_token, "url": url});
        let create = async |settings| owner.ok("CreateGame", settings).await["game"]["id"].take();
        match self {
            Guests => {}
            Registered => _ = owner.ok("Register", json!({"name": owner.id, "password": PASSWORD})).await,
            Queued => {
                known["ticketId"] = owner.ok("JoinQueue", json!({"gameType": "gomoku"})).await["ticket"]["id"].take();
            }
            Invited => _ = tokio::join!(stranger.invite(seated), seated.invite(owner), owner.invite(stranger)),
            Public | Private => {
                let settings = json!({"gameType": "chess", "private": matches!(self, Private)});
                let id = owner.invite_to(seated, settings).await;
                seated.ok("JoinGame", json!({"gameId": id})).await;
                owner.ok("SendChatMessage", json!({"gameId": id, "text": "good luck"})).await;
                let offered = owner.ok("MakeOffer", json!({"gameId": id, "kind": "draw"})).await;
                (known["gameId"], known["offerId"]) = (id.into(), offered["game"]["offers"][0]["id"].clone());
            }
            Finished => {
                let id = owner.beat(seated).await;
                stranger.ok("SendChatMessage", json!({"gameId": id, "text": "well played"})).await;
                known["gameId"] = id.into();
            }
            Repeated => known["gameId"] = owner.play(seated, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8").await.into(),
            Practice => {
                let id = create(json!({"gameType": "chess", "seats": [{"playerId": "me"}, {"playerId": "me"}]})).await;
                take_turns([owner, owner], &text(&id), "e4 e5").await;
                owner.ok("Undo", json!({"gameId": id})).await;
                known["gameId"] = id;
            }
            PublicCup | PrivateCup => {
                let made = owner.ok("CreateTournament", cup(json!({"private": matches!(self, PrivateCup)}))).await;
                let (id, code) = (&made["tournament"]["id"], made["tournament"]["inviteCode"].as_str());
                let entry = json!({"tournamentId": id, "inviteCode": code.unwrap_or_default()});
                seated.ok("JoinTournament", entry.clone()).await;
                known["entrantId"] = owner.ok("JoinTournament", entry).await["entrantId"].take();
                known["tournamentId"] = id.clone();
            }
            NamedQueue => _ = admin.ok("PutQueue", json!({"name": owner.id, "gameType": "chess"})).await,
            Webhook => {
                known["webhookId"] = admin.ok("CreateWebhook", json!({"url": url})).await["webhook"]["id"].take();
            }
            Reported => {
                let report = json!({"playerId": owner.id, "reason": "name"});
                known["reportId"] = seated.ok("CreateReport", report).await["report"]["id"].take();
            }
            Room => known["gameId"] = create(json!({"gameType": "chess"})).await,
        }
        known
    }
}

#[test]
fn every_rpc_has_a_row() {
    for method in contract::methods() {
        assert!(table().iter().any(|row| row.0 == method.name()), "{} needs a row in `table`", method.name());
    }
}

#[tokio::test]
async fn each_kind_of_caller_gets_what_the_table_says() {
    let (site, url) = (Site::start().await, Receiver::start().await.url("/"));
    let banned = site.guest().await;
    site.admin.ok("BanPlayer", json!({"playerId": banned.id})).await;
    site.assert_signed_out(&banned).await;

    let outcome = async |name: &str, scene: Scene, mut request: Value, caller: usize| {
        let stranger = match CALLERS[caller] {
            role @ ("moderator" | "admin") => site.staff(role).await,
            _ => site.guest().await,
        };
        let (seated, owner) = tokio::join!(site.guest(), site.guest());
        let (known, method) =
            (scene.set([&stranger, &seated, &owner, &site.admin], &url).await, contract::method(name));
        for field in method.input().fields() {
            if let (None, Some(value)) = (request.get(field.json_name()), known.get(field.json_name())) {
                request[field.json_name()] = value.clone();
            }
        }
        let token = [&site.nobody, &stranger, &seated, &owner, &banned, &stranger, &stranger, &site.admin][caller]
            .token
            .clone();
        let wire = site.deployment.wire(Transport::Grpc).with_token(token);
        let first = eventually("a call to be let in", async || {
            Some(wire.watch(name, request.clone()).await.next().await)
                .filter(|it| !it.as_ref().is_err_and(Refusal::is_shed))
        });
        first.await.map_or_else(|refusal| refusal.reason, |reply| reply.map_or("", |_| OK).to_owned())
    };
    let mut wrong = Vec::new();
    for (name, scene, request, expected) in table() {
        let calls = (0..CALLERS.len()).map(|caller| outcome(name, scene, request.clone(), caller));
        let outcomes = futures_util::future::join_all(calls).await;
        for ((caller, outcome), expected) in CALLERS.iter().zip(outcomes).zip(expected) {
            if outcome != expected {
                wrong.push(format!("{name} {request} in {scene:?}, by {caller}: {outcome}, and not {expected}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
