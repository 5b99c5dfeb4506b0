//! The games that the test is played with. In each, every secret names its owner.

use serde_json::{Value, json};

use crate::scripts::LIARS_DICE;

#[derive(Clone)]
pub struct Subject {
    pub game_type: &'static str,
    pub options: Value,
    /// For a game that is soon over.
    pub brief_options: Value,
    /// The people's seats, in the order of their moves. Each plays its first legal move, but the last its last.
    pub order: &'static [usize],
}

impl Subject {
    /// `tests/src/whispers.rs`, which can be told to leak.
    pub fn whispers(leak: &str) -> Self {
        let (options, brief_options) = (json!({"leak": leak}), json!({"rounds": 1}));
        Self { game_type: "whispers", options, brief_options, order: &[1, 0, 2, 2, 1, 0] }
    }

    pub fn liars_dice() -> Self {
        Self { game_type: "liars-dice", options: json!({}), brief_options: json!({"dice": 1}), order: &[0, 1, 2, 0] }
    }
}

/// The example's own rules and views, with each die marked as its owner's until the call that shows them all.
pub fn marked_liars_dice() -> String {
    let marking = r#"
        export default { ...example,
          setup(context) {
            const state = example.setup(context);
            return { ...state, hands: state.hands.map((hand, seat) => hand.map((die) => `secret-${context.players}-${seat}-${die}`)) };
          },
          play(state, context) {
            example.play(state, context);
            if (state.called) state.hands = state.hands.map((hand) => hand.map((die) => Number(String(die).at(-1))));
          },
        };"#;
    LIARS_DICE.replace("export default", "const example =") + marking
}
