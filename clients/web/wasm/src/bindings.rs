//! What JavaScript sees.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

#[wasm_bindgen]
pub fn describe(game_type: &str, moves: Vec<String>) -> Result<String, String> {
    Ok(crate::describe(game_type, &moves)?.to_string())
}

#[wasm_bindgen]
pub fn suggest(
    game_type: &str,
    moves: Vec<String>,
    level: &str,
    seed: u32,
    thinking_ms: f64,
) -> Result<String, String> {
    let deadline = now() + thinking_ms;
    Ok(crate::suggest(game_type, &moves, level, seed, || now() >= deadline)?.to_string())
}
