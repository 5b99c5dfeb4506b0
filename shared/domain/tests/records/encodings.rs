//! Names in the encodings that came before UTF-8.

use encoding_rs::*;

use crate::only_game;

#[test]
fn a_legacy_encoding_is_detected_from_one_games_names() {
    let mut garbled = Vec::new();
    for (encoding, white, black) in [
        (WINDOWS_1251, "Карпов, Анатолий", "Каспаров, Гарри"),
        (WINDOWS_1251, "Іванчук, Василь", "Bo"),
        (WINDOWS_1251, "Таль", "Bo"),
        (KOI8_U, "Карпов, Анатолий", "Каспаров, Гарри"),
        (IBM866, "Карпов, Анатолий", "Каспаров, Гарри"),
        (WINDOWS_1250, "Dvořák, Jiří", "Šťastný, Tomáš"),
        (WINDOWS_1250, "Świercz, Dariusz", "Soćko, Bartłomiej"),
        (ISO_8859_2, "Świercz, Dariusz", "Soćko, Bartłomiej"),
        (WINDOWS_1253, "Παπαϊωάννου, Ιωάννης", "Μπανίκας, Χριστόδουλος"),
        (WINDOWS_1254, "Yılmaz, Mustafa", "Erdoğmuş, Yağız"),
        (WINDOWS_1255, "בוריס גלפנד", "אמיל סוטובסקי"),
        (WINDOWS_1256, "باسم أمين", "أحمد عدلي"),
        (SHIFT_JIS, "羽生 よしはる", "小島 しんや"),
        (GBK, "丁立人", "侯逸凡"),
        (EUC_KR, "김철수", "이영희"),
        (WINDOWS_1252, "Réti", "Bo"),
        (WINDOWS_1252, "Søren", "Bo"),
        (WINDOWS_1252, "Hübner", "Bo"),
        (WINDOWS_1252, "Muñoz", "Bo"),
        (WINDOWS_1252, "João", "Gonçalves"),
        (WINDOWS_1252, "Ståhlberg", "Bo"),
        (WINDOWS_1252, "Sämisch", "Weiß"),
        (WINDOWS_1252, "Lagrève", "Bo"),
        (WINDOWS_1252, "Niccolò", "Bo"),
        (WINDOWS_1252, "Østergaard", "Bo"),
        (WINDOWS_1252, "Ólafsson, Friðrik", "Bo"),
        (WINDOWS_1252, "Zoë", "O’Kelly"),
        (WINDOWS_1252, "Ada", "Bo"),
    ] {
        for result in ["1/2-1/2", "½-½", "½–½"] {
            let text =
                format!("[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\n1. e4 e5 {result}\n");
            let (bytes, _, is_lossy) = encoding.encode(&text);
            if is_lossy || !(result.is_ascii() || encoding.is_single_byte()) {
                continue;
            }
            let game = crate::read(&bytes).remove(0).map(|game| (game.names, game.result.map(|result| result.scores)));
            if game != Ok((vec![white.into(), black.into()], Some(vec![0.5, 0.5]))) {
                garbled.push(format!("{} {white} {result}: {game:?}", encoding.name()));
            }
        }
    }
    assert!(garbled.is_empty(), "{}", garbled.join("\n"));
}

#[test]
fn a_legacy_name_is_found_after_any_amount_of_utf_8() {
    let comment = format!("{{{}}}\n", "Zoë\n".repeat(30_000));
    let file = [comment.as_bytes(), &WINDOWS_1251.encode("[White \"Карпов, Анатолий\"]\n1. e4").0].concat();
    assert_eq!(only_game(file).names[0], "Карпов, Анатолий");
}
