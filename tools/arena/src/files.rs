//! Text files with one item to a line.

use std::path::Path;

use turnhall_domain::record;

use crate::Result;

/// Reads each line that is neither blank nor a `# comment`. An error names the file and the line.
pub fn read_lines<T>(path: &Path, mut read: impl FnMut(&str) -> Result<T>) -> Result<Vec<T>> {
    let name = path.display();
    let bytes = std::fs::read(path).map_err(|error| format!("cannot read {name}: {error}"))?;
    let text = record::decode(&bytes).map_err(|error| format!("cannot read {name}: {error}"))?;
    let lines = text.lines().zip(1..);
    // A spreadsheet's `#N/A` is no comment.
    let lines = lines.filter(|(line, _)| line.split_whitespace().next().is_some_and(|word| word != "#"));
    let items =
        lines.map(|(line, number)| read(line).map_err(|cause| format!("{name}, line {number}: {cause}").into()));
    at_least_one(path, items.collect::<Result<_>>()?)
}

/// Reads the named columns from each row of a tab-separated file with a header.
pub fn read_table<T, const N: usize>(
    path: &Path,
    columns: [&str; N],
    read: impl Fn([&str; N]) -> Result<T>,
) -> Result<Vec<T>> {
    let mut header: Option<[usize; N]> = None;
    let rows = read_lines(path, |line| {
        let fields: Vec<_> = line.split('\t').map(|field| field.trim().trim_matches('"')).collect();
        let Some(places) = header else {
            let mut places = [0; N];
            for (place, column) in places.iter_mut().zip(columns) {
                let found = fields.iter().position(|field| field.eq_ignore_ascii_case(column));
                *place = found.ok_or_else(|| format!("the tab-separated header has no column {column}"))?;
            }
            header = Some(places);
            return Ok(None);
        };
        match places.iter().position(|&place| fields.get(place).is_none_or(|field| field.is_empty())) {
            Some(missing) => Err(format!("the row has nothing in the column {}", columns[missing]).into()),
            None => read(places.map(|place| fields[place])).map(Some),
        }
    })?;
    at_least_one(path, rows.into_iter().flatten().collect())
}

fn at_least_one<T>(path: &Path, items: Vec<T>) -> Result<Vec<T>> {
    if items.is_empty() { Err(format!("{} has nothing to play", path.display()).into()) } else { Ok(items) }
}
