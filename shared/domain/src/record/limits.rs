//! How much a saved game, or a file of them, may hold.

/// The most bytes in a file.
pub const LARGEST_FILE: usize = 32 << 20;
/// The most games in a file.
pub const MOST_GAMES: usize = 100_000;
/// The most moves in a game, counting every side's. The 75-move rule ends chess before 17,700.
pub const MOST_MOVES: usize = 20_000;
/// The most variations inside one another.
pub const DEEPEST_NESTING: usize = 1_000;
/// The most tags that a game keeps, besides those that become fields of its [`Record`](super::Record).
pub const MOST_TAGS: usize = 100;
/// The most characters that a name or a tag's value keeps.
pub const LONGEST_VALUE: usize = 255;
