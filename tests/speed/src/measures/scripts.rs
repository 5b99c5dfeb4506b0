//! The memory that running games of a script take, with both players' streams.

use std::ops::Range;
use std::path::Path;

use futures_util::{StreamExt, stream};
use tokio::time::Instant;
use turnhall_bench::Table;

use crate::deployment::Deployment;
use crate::sample::{AT_ONCE, start_all};
use crate::usage::Usage;

const GAMES: usize = 5000;
const PAIRS: usize = 500;
/// The second is past the first checkpoint, which holds a second state.
const BIDS: [Range<usize>; 2] = [0..20, 20..40];

pub async fn measure(binary: &Path, scale: f64) {
    let games = (GAMES as f64 * scale).ceil() as usize;
    let server = Deployment::with_scripts(binary, &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples")).await;
    let mut tables = server.venue.rooms("liars-dice", games, PAIRS).await.unwrap();
    let before = Usage::now().server_memory;
    start_all(&mut tables).await;
    for bids in BIDS {
        let playing = stream::iter(&mut tables).for_each_concurrent(AT_ONCE, async |table| {
            for index in bids.clone() {
                table.play(index, &format!("{}x{}", index / 6 + 1, index % 6 + 1), Instant::now()).await.unwrap();
            }
        });
        playing.await;
        let more = Usage::now().server_memory - before;
        println!("{games} games of liar's dice, after {} bids: {more:.0} MB more", bids.end);
    }
}
