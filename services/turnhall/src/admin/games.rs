//! The commands on games, their chat and tournaments.

use clap::{Args, Subcommand};
use turnhall_sdk::v1::{self, GameState};

use super::listing::{Paging, mention_more, table};
use super::players;
use crate::StartError;
use crate::access::Connection;
use crate::output::{print, time};

#[derive(Subcommand)]
pub enum Task {
    /// List games, private ones too, newest first
    Games {
        /// Only those under way
        #[arg(long)]
        live: bool,
        /// Only this player's
        #[arg(long)]
        player: Option<String>,
        #[command(flatten)]
        paging: Paging,
    },
    /// Show a game as a spectator sees it, with its chat
    Game(Which),
    /// End a game with no scores, and so with no change to any rating
    Abort(Which),
    /// Take a finished game out of the ratings, and give them back
    Void {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        why: Why,
    },
    /// Void all of a player's games against people, and abort those under way
    VoidGames {
        /// An id, an external id, or an exact name
        player: String,
        #[command(flatten)]
        why: Why,
    },
    /// Erase a message of a game's chat
    RemoveMessage {
        #[command(flatten)]
        which: Which,
        /// The message's number, as `turnhall admin game` shows it
        number: i32,
        #[command(flatten)]
        why: Why,
    },
    /// List the public tournaments, newest first
    Tournaments(Paging),
    /// Cancel a tournament and abort its games
    CancelTournament {
        /// The tournament's id
        tournament: String,
    },
}

#[derive(Args)]
pub struct Which {
    /// The game's id
    game: String,
}

#[derive(Args)]
pub struct Why {
    /// For the audit log
    #[arg(long, default_value = "", hide_default_value = true, value_name = "TEXT")]
    reason: String,
}

impl Task {
    pub async fn run(self, server: &Connection) -> Result<(), StartError> {
        let request_id = String::new();
        match self {
            Self::Games { live, player, paging } => {
                let states = if live { vec![GameState::Active.into(), GameState::Paused.into()] } else { Vec::new() };
                let (player_id, page_token) = (players::filter(server, player).await?, paging.after);
                let request =
                    v1::ListAllGamesRequest { player_id, states, page_token, summary: true, ..Default::default() };
                let page = server.call(request).await?;
                show_games(&page.games).map(|()| mention_more(&page.next_page_token))
            }
            Self::Game(Which { game }) => show_game(server, game).await,
            Self::Abort(Which { game }) => {
                let game =
                    server.call(v1::AbortGameRequest { game_id: game, request_id }).await?.game.unwrap_or_default();
                print(&format!("Aborted the {} game {}.", game.game_type, game.id))
            }
            Self::Void { which, why: Why { reason } } => {
                let game = server
                    .call(v1::VoidGameRequest { game_id: which.game, reason, request_id })
                    .await?
                    .game
                    .unwrap_or_default();
                print(&format!("Voided the {} game {}.", game.game_type, game.id))
            }
            Self::VoidGames { player, why: Why { reason } } => {
                let player_id = players::id_of(server, &player).await?;
                let reply = server.call(v1::VoidPlayerGamesRequest { player_id, reason, request_id }).await?;
                print(&format!("Voiding the games of {}: {} in all.", reply.player_id, reply.game_count))
            }
            Self::RemoveMessage { which, number, why: Why { reason } } => {
                server
                    .call(v1::RemoveChatMessageRequest { game_id: which.game, sequence: number, reason, request_id })
                    .await?;
                print(&format!("Removed message {number}."))
            }
            Self::Tournaments(Paging { after }) => {
                let page = server.call(v1::ListTournamentsRequest { page_token: after, ..Default::default() }).await?;
                let row = |it: v1::Tournament| {
                    [it.id.clone(), format!("{:?}", it.state()).to_lowercase(), it.game_type, it.organiser_id, it.name]
                };
                table(["ID", "STATE", "TYPE", "ORGANISER", "NAME"], page.tournaments.into_iter().map(row))?;
                mention_more(&page.next_page_token);
                Ok(())
            }
            Self::CancelTournament { tournament } => {
                let reply =
                    server.call(v1::CancelAnyTournamentRequest { tournament_id: tournament, request_id }).await?;
                print(&format!("Cancelled {}.", reply.tournament.unwrap_or_default().name))
            }
        }
    }
}

async fn show_game(server: &Connection, game_id: String) -> Result<(), StartError> {
    let game = server.call(v1::GetAnyGameRequest { game_id: game_id.clone() }).await?.game.unwrap_or_default();
    show_games(std::slice::from_ref(&game))?;
    print(&format!("Moves: {}", game.moves.join(" ")))?;
    let (mut request, mut chat) =
        (v1::ListAllChatMessagesRequest { game_id, page_size: 100, ..Default::default() }, Vec::new());
    loop {
        let page = server.call(request.clone()).await?;
        chat.extend(page.messages);
        if page.next_page_token.is_empty() {
            return show_chat(chat);
        }
        request.page_token = page.next_page_token;
    }
}

fn show_games(games: &[v1::Game]) -> Result<(), StartError> {
    let row = |game: &v1::Game| {
        let state = match &game.result {
            _ if game.voided => "voided".to_owned(),
            Some(result) => format!("{} {:?}", result.reason, result.scores),
            None => format!("{:?}", game.state()).to_lowercase(),
        };
        let names = game.seats.iter().map(|seat| if seat.name.is_empty() { &*seat.bot } else { &*seat.name });
        [game.id.clone(), time(game.create_time), game.game_type.clone(), state, Vec::from_iter(names).join(", ")]
    };
    table(["ID", "CREATED", "TYPE", "STATE", "PLAYERS"], games.iter().map(row))
}

pub fn show_chat(messages: Vec<v1::ChatMessage>) -> Result<(), StartError> {
    if messages.is_empty() {
        return Ok(());
    }
    let row = |it: v1::ChatMessage| [it.sequence.to_string(), time(it.create_time), it.channel, it.player_id, it.text];
    print("").and_then(|()| table(["NUMBER", "SENT", "CHANNEL", "PLAYER", "TEXT"], messages.into_iter().map(row)))
}
