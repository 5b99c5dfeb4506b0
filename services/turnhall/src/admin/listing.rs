//! Printing a list as a table, a page at a time.

use clap::Args;

use crate::StartError;
use crate::output::print;

#[derive(Args)]
pub struct Paging {
    /// Go on from where an earlier list stopped
    #[arg(long, value_name = "TOKEN", default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    pub after: String,
}

/// Players' text goes in the last column, since its width and direction vary.
pub fn table<const N: usize>(
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Result<(), StartError> {
    let rows = Vec::from_iter([heading.map(str::to_owned)].into_iter().chain(rows));
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let line =
        |row: &[String; N]| String::from_iter(row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")));
    rows.iter().try_for_each(|row| print(line(row).trim_end()))
}

pub fn mention_more(next_page_token: &str) {
    if !next_page_token.is_empty() {
        eprintln!("There are more. To see them, add --after {next_page_token}");
    }
}
