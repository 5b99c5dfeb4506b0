//! Whether boards and cards are drawn in colour.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Plain,
    Colour { figurines: bool },
}
