use crate::{Client, Result, v1};

impl Client {
    /// Plays a move in a game that you follow with [`watch_game`](Self::watch_game). `number` is the count of every
    /// player's moves as you last saw it, plus one. Other movers' moves do not make it stale.
    ///
    /// Returns the sequence by which the stream has the move. The server does not send the game back, so a late move
    /// costs no more than an early one. To get the game, [`call`](Self::call) with a [`v1::MakeMoveRequest`].
    pub async fn play_move(&self, game_id: &str, number: i32, text: &str) -> Result<i32> {
        let (game_id, r#move) = (game_id.to_owned(), text.to_owned());
        let request = v1::MakeMoveRequest { game_id, move_number: number, r#move, brief: true, ..Default::default() };
        Ok(self.call(request).await?.sequence)
    }
}
