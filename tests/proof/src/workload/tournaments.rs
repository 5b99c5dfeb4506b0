//! One small tournament after another, in each format, with people and bots.

use std::sync::Arc;

use futures_util::future::try_join_all;
use turnhall_proto::v1::watch_tournament_response::Update;
use turnhall_proto::v1::*;

use super::Refusal;
use super::person::Person;
use super::rooms::per_move;
use super::seat::play;
use super::table::Table;

pub async fn run(table: Arc<Table>) -> Result<(), Refusal> {
    let names = ["organiser", "entrant 2", "entrant 3", "entrant 4"];
    let people = try_join_all(names.map(|name| Person::sign_in(&table, name))).await?;
    let mut formats = ["swiss", "knockout", "round-robin"].into_iter().cycle().skip(table.number(0..3));
    while let Some(format) = formats.next()
        && table.is_open()
    {
        let entrants = &people[..table.number(3..people.len() + 1)];
        let id = open(&people[0], entrants, format).await?;
        try_join_all(entrants.iter().map(|person| attend(person, &id))).await?;
    }
    Ok(())
}

/// Returns the id of a tournament that has started.
async fn open(organiser: &Person, entrants: &[Person], format: &str) -> Result<String, Refusal> {
    let request = CreateTournamentRequest {
        name: "Trial by fire".to_owned(),
        game_type: "tic-tac-toe".to_owned(),
        format: format.to_owned(),
        time_control: per_move(15),
        rated: true,
        ..Default::default()
    };
    let id = organiser.write(request).await?.tournament.unwrap_or_default().id;
    let entry = |bot: &str| JoinTournamentRequest { tournament_id: id.clone(), bot: bot.into(), ..Default::default() };
    try_join_all(entrants.iter().map(|person| person.write(entry("")))).await?;
    // Of different levels, by which a game's seats tell them apart.
    for bot in ["easy", "novice"].into_iter().take(organiser.table().number(1..3)) {
        organiser.write(entry(bot)).await?;
    }
    organiser.write(StartTournamentRequest { tournament_id: id.clone(), ..Default::default() }).await?;
    Ok(id)
}

async fn attend(person: &Person, tournament_id: &str) -> Result<(), Refusal> {
    let request = WatchTournamentRequest { tournament_id: tournament_id.to_owned(), ..Default::default() };
    let mut played = Vec::new();
    loop {
        let mut feed = person.first.watch(&request).await;
        while let Some(message) = feed.next().await? {
            let Some(Update::Tournament(tournament)) = message.update else { continue };
            if tournament.end_time.is_some() {
                return Ok(());
            }
            let is_mine = |board: &Board| board.entrants.iter().any(|entrant| entrant.player_id == person.id());
            for game_id in tournament.boards.into_iter().filter(is_mine).flat_map(|board| board.game_ids) {
                if !played.contains(&game_id) {
                    play(person, &game_id).await?;
                    played.push(game_id);
                }
            }
        }
    }
}
