use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::registry::{RegisterError, Registry};
use turnhall_domain::rules::{MoveError, Outcome, PositionError, Rules};

use crate::{check_reading, game, standing};

/// The first side wins by saying `true`.
struct Named(&'static str, &'static [&'static str]);

impl Rules for Named {
    type State = bool;
    type Move = bool;

    fn name(&self) -> String {
        self.0.into()
    }
    fn title(&self) -> String {
        self.0.into()
    }
    fn sides(&self) -> Vec<String> {
        self.1.iter().map(|&side| side.into()).collect()
    }
    fn start(&self) -> bool {
        false
    }
    fn parse_position(&self, text: &str) -> Result<bool, PositionError> {
        text.parse().map_err(|_| PositionError::new("write true or false"))
    }
    fn format_position(&self, won: &bool) -> String {
        won.to_string()
    }
    fn turn(&self, _: &bool) -> usize {
        0
    }
    fn legal_moves(&self, &won: &bool) -> Vec<bool> {
        if won { vec![] } else { vec![true] }
    }
    fn parse_move(&self, _: &bool, text: &str) -> Result<bool, MoveError> {
        text.parse().map_err(|_| MoveError::Malformed("write true".into()))
    }
    fn format_move(&self, mv: &bool) -> String {
        mv.to_string()
    }
    fn play(&self, won: &mut bool, &mv: &bool) {
        *won = mv;
    }
    fn outcome(&self, won: &bool) -> Option<Outcome> {
        won.then(|| Outcome::win(2, 0, "said-so"))
    }
}

#[test]
fn a_game_has_one_canonical_name() {
    for (asked, name, sides) in [
        ("mnk-3x3-3", "tic-tac-toe", "x o"),
        ("mnk-15x15-5-2p", "gomoku", "x o"),
        ("mnk-7x6-4-2p", "mnk-7x6-4", "x o"),
        ("mnk-3x3-3-3p", "mnk-3x3-3-3p", "x o y"),
        ("mnk-3x25-25-4p", "mnk-3x25-25-4p", "x o y z"),
        ("chess", "chess", "white black"),
    ] {
        assert_eq!((game(asked).name(), game(asked).sides().join(" ").as_str()), (name, sides));
    }
}

#[test]
fn an_unknown_name_is_told_what_would_work() {
    for (name, advice) in [
        ("go", "tic-tac-toe, gomoku, chess"),
        ("", "tic-tac-toe, gomoku, chess"),
        ("mnk-2x3-2", "3 to 25"),
        ("mnk-3x26-3", "3 to 25"),
        ("mnk-3x4-5", "2 to 4 cells"),
        ("mnk-3x3-1", "2 to 3 cells"),
        ("mnk-3x3-3-5p", "2 to 4 players"),
        ("mnk-03x3-3", "mnk-WxH-K"),
        ("mnk-+3x3-3", "mnk-WxH-K"),
        ("mnk-3x3-3-2", "mnk-WxH-K"),
    ] {
        let message = Registry::standard().resolve(name).unwrap_err().to_string();
        assert!(message.contains(advice), "{message}");
    }
}

#[test]
fn a_registered_game_is_listed_and_refereed() {
    let mut registry = Registry::default();
    registry.register(Named("say-2", &["a", "b"])).unwrap();
    let names: Vec<_> = registry.list().iter().map(|listed| listed.name().to_owned()).collect();
    assert_eq!(names, ["tic-tac-toe", "gomoku", "chess", "hearts", "say-2"]);

    let mut position = registry.resolve("say-2").unwrap().start();
    check_reading(&position, &["false"], "illegal");
    assert_eq!(position.play(" true ").unwrap().details.notation, "true");
    assert_eq!(standing(&position), "1-0 said-so");
}

#[test]
fn a_bad_registration_is_refused() {
    let refusal = |name, sides| Registry::standard().register(Named(name, sides)).unwrap_err();
    for name in ["chess", "mnk-4x4-4", "mnk-plus"] {
        assert_eq!(refusal(name, &["a", "b"]), RegisterError::NameTaken(name.into()));
    }
    for name in ["", "Nim", "two words", "-nim", "a--b", "a_b"] {
        assert_eq!(refusal(name, &["a", "b"]), RegisterError::InvalidName(name.into()));
    }
    for sides in [&["a"][..], &["a", "a"]] {
        assert_eq!(refusal("nim", sides), RegisterError::InvalidSides("nim".into()));
    }
}

#[test]
fn bot_levels_are_read_by_name_or_number() {
    assert_eq!(BotLevel::NAMED.map(|level| level.to_string().parse()), BotLevel::NAMED.map(Ok));
    assert_eq!(["400", "1437", "3000"].map(str::parse), [400, 1437, 3000].map(BotLevel::Number).map(Ok));
    for wrong in ["expert", "number", "399", "3001", "99999999999", "-1", "1400.5"] {
        let cure = "use a whole number from 400 to 3000, or one of easy, novice, medium, advanced, hard";
        assert_eq!(
            wrong.parse::<BotLevel>().unwrap_err().to_string(),
            format!("there is no bot level {wrong:?}; {cure}")
        );
    }
    let levels = [BotLevel::Medium, BotLevel::Number(1400)];
    assert_eq!(serde_json::to_string(&levels).unwrap(), r#"["medium","1400"]"#);
    assert_eq!(serde_json::from_str::<[BotLevel; 2]>(r#"["medium","1400"]"#).unwrap(), levels);
}

#[test]
fn a_rating_gives_the_nearest_round_level() {
    let levels = [i64::MIN, 100, 1224, 1225, 2990, i64::MAX].map(|rating| BotLevel::for_rating(rating, 2600));
    assert_eq!(levels, [400, 400, 1200, 1250, 2600, 2600].map(BotLevel::Number));
}

#[test]
fn each_game_has_the_numbers_up_to_its_own_top() {
    for (name, top) in [("chess", 3000), ("gomoku", 2600), ("mnk-7x7-4-3p", 2400), ("hearts", 2400)] {
        let game_type = Registry::standard().resolve(name).unwrap();
        assert_eq!(BotLevel::Number(top).check(&game_type), Ok(BotLevel::Number(top)));
        let refusal = BotLevel::Number(top + 1).check(&game_type).unwrap_err().to_string();
        assert!(refusal.contains(&format!("from 400 to {top}")), "{refusal}");
    }
}
