//! What greedy clients do, each as fast as the default rate limits allow.

use std::collections::BTreeMap;
use std::fmt;
use std::net::SocketAddr;
use std::sync::LazyLock;
use std::time::Duration;

use futures_util::future::{join_all, try_join_all};
use serde_json::{Value, json};
use tokio::time::{Instant, MissedTickBehavior, interval};
use tonic::Status;
use tonic_types::StatusExt;
use turnhall_sdk::v1;
use turnhall_testkit::long_chess_game;

use super::caller::Caller;
use super::calls::Call;

const MS: Duration = Duration::from_millis(1);
const SHORT_GAME: &str =
    "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O 9. h3 Nb8 1/2-1/2\n";
static LONG_GAME: LazyLock<String> = LazyLock::new(|| long_chess_game(4000).join(" ") + " *");

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Greed {
    /// An import of 5,000 games between bots, and ten guests who start such games
    BotGames,
    /// 32 anonymous callers who export a game of 4,000 moves
    Exports,
    /// 32 anonymous callers who read that game
    Reads,
    /// 64 guests who each repeat a move 100 times a second
    Moves,
    /// 16 guests who each import 4 MB
    Imports,
    /// One guest who invites one player 70 times a second
    Invitations,
    /// 2,000 guests who each wait in a pool of their own
    Tickets,
}

/// One client, who makes one call again and again.
pub struct Habit {
    caller: Caller,
    call: Call,
    pause: Duration,
}

/// How many calls were served, and how many were refused for each reason.
#[derive(Default)]
pub struct Tally(BTreeMap<String, usize>);

impl Greed {
    /// Gets the clients ready. `victim` is a player's id.
    pub async fn prepare(self, gateways: &[SocketAddr], victim: &str) -> Result<Vec<Habit>, Status> {
        let habit = |guest: &Caller, call: &Call, pause| Habit { caller: guest.clone(), call: call.clone(), pause };
        let each = |guests: Vec<Caller>, call, pause| guests.iter().map(|guest| habit(guest, &call, pause)).collect();
        Ok(match self {
            Self::BotGames => {
                let (guests, seats) = (guests(gateways, 10, 1).await?, json!([{"bot": "hard"}, {"bot": "hard"}]));
                let import = games("ImportGames", json!({"text": "1. e4 *\n\n".repeat(5000), "seats": seats}));
                let importer = habit(&guests[0], &import, 2000 * MS);
                let create = games("CreateGame", json!({"gameType": "chess", "seats": seats}));
                guests.iter().map(|guest| habit(guest, &create, 20 * MS)).chain([importer]).collect()
            }
            Self::Exports | Self::Reads => {
                let import = games("ImportGames", json!({"text": *LONG_GAME, "public": true}));
                let imported: v1::ImportGamesResponse = guests(gateways, 1, 1).await?[0].ask(&import).await?;
                let game = imported.games.first().ok_or_else(|| Status::unknown(format!("{imported:?}")))?;
                let read =
                    games(if self == Self::Reads { "GetGame" } else { "ExportGame" }, json!({"gameId": game.id}));
                let callers = gateways.iter().cycle().take(32).map(|&gateway| Caller::connect(gateway, 1));
                each(try_join_all(callers).await?, read, 27 * MS)
            }
            Self::Moves => {
                let board = json!({"gameType": "tic-tac-toe", "seats": [{"playerId": "me"}, {"playerId": "me"}]});
                let mover = async |guest: Caller| {
                    let created: v1::CreateGameResponse = guest.ask(&games("CreateGame", board.clone())).await?;
                    let first = json!({"gameId": created.game.unwrap_or_default().id, "moveNumber": 1, "move": "b2"});
                    Ok::<_, Status>(habit(&guest, &games("MakeMove", first), 10 * MS))
                };
                try_join_all(guests(gateways, 64, 8).await?.into_iter().map(mover)).await?
            }
            Self::Imports => {
                let game = format!("[Event \"{}\"]\n\n{SHORT_GAME}\n", "x".repeat(700));
                let import = games("ImportGames", json!({"text": game.repeat(4_000_000 / game.len())}));
                each(guests(gateways, 16, 4).await?, import, 2000 * MS)
            }
            Self::Invitations => {
                let room = json!({"gameType": "chess", "seats": [{"playerId": "me"}, {"playerId": victim}]});
                each(guests(gateways, 1, 1).await?, games("CreateGame", room), 14 * MS)
            }
            Self::Tickets => {
                for (number, guest) in guests(gateways, 2000, 8).await?.iter().enumerate() {
                    let pool = json!({"gameType": "chess", "timeControl": {"initial": format!("{}s", 600 + number)}});
                    guest.call(&Call::new("MatchmakingService", "JoinQueue", pool)).await?;
                }
                Vec::new()
            }
        })
    }
}

/// Keeps up every habit for `time`, and waits for the last answers.
pub async fn indulge(habits: Vec<Habit>, time: Duration) -> Tally {
    let end = Instant::now() + time;
    let indulge = async |Habit { caller, call, pause }| {
        let (mut ticks, mut reasons) = (interval(pause), Vec::new());
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        while ticks.tick().await.max(Instant::now()) < end {
            reasons.push(caller.call(&call).await.map_or_else(reason, |_| "served".to_owned()));
        }
        reasons
    };
    let mut tally = Tally::default();
    for reason in join_all(habits.into_iter().map(indulge)).await.into_iter().flatten() {
        *tally.0.entry(reason).or_default() += 1;
    }
    tally
}

fn games(name: &str, body: Value) -> Call {
    Call::new("GameService", name, body)
}

/// Spread over `addresses`, each of which may make only so many.
async fn guests(gateways: &[SocketAddr], count: usize, addresses: u8) -> Result<Vec<Caller>, Status> {
    let connect = (1..=addresses).zip(gateways.iter().cycle()).map(|(it, &gateway)| Caller::connect(gateway, it));
    let mut guests = Vec::new();
    for connection in try_join_all(connect).await?.iter().cycle().take(count) {
        guests.push(connection.signed_in().await?);
    }
    Ok(guests)
}

fn reason(status: Status) -> String {
    status.get_details_error_info().map_or_else(|| status.message().to_owned(), |info| info.reason)
}

impl Tally {
    pub fn count(&self, reason: &str) -> usize {
        self.0.get(reason).copied().unwrap_or(0)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let counts: Vec<_> = self.0.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
        formatter.write_str(&if counts.is_empty() { "none".to_owned() } else { counts.join(", ") })
    }
}
