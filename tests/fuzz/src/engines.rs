//! The UCI and Gomocup protocols. No input may end an engine, or make it say what its protocol does not have.

use clap::Parser;
use turnhall_engine::{EngineCommand, Point};

use crate::Target;

pub const UCI: Target = Target {
    name: "uci",
    seeds: &[
        "uci\nisready\nucinewgame\nposition startpos moves e2e4 e7e5\ngo wtime 1000 btime 900 winc 10 movestogo 5\nquit",
        "setoption name Level value hard\nsetoption name Move Overhead value 0\nsetoption name Seed value 7\n\
         position fen 7k/8/6K1/8/8/8/8/R7 w - - 99 120\ngo mate 1 depth 2 nodes 50 searchmoves a1a8 a1a2",
        "setoption name Hash value 2\ndebug on\ngo ponder movetime 5\nponderhit\ngo infinite",
    ],
    check: |input| {
        // Otherwise the fuzzer would mostly wait for the searches that it asked for.
        let lines = input.split_inclusive(|byte| b"\r\n".contains(byte));
        let stopped: Vec<_> = lines.flat_map(|line| [line, b"\nstop\n"]).collect();
        let replies = replies("uci --level easy", &stopped.concat());
        check_replies(&replies, |word| ["id", "option", "uciok", "readyok", "info", "bestmove"].contains(&word));
        replies.contains("bestmove")
    },
};

pub const GOMOCUP: Target = Target {
    name: "gomocup",
    seeds: &[
        "ABOUT\nSTART 15\nINFO timeout_turn 100\nINFO time_left 900\nBEGIN\nTURN 0,0\nTAKEBACK 0,0\nPLAY 1,1\nEND",
        "RECTSTART 6,5\nINFO rule 0\nINFO timeout_match 0\nBOARD\n1,1,1\n2,2,2\n3,3,2\nDONE\nRESTART\nTURN 5,4",
    ],
    check: |input| {
        let replies = replies("gomocup --nodes 20 --seed 1", &[b"INFO max_memory 65536\n", input].concat());
        let is_word = |word: &str| ["OK", "ERROR", "UNKNOWN", "MESSAGE", "name=\"Turnhall\","].contains(&word);
        check_replies(&replies, |word| is_word(word) || word.parse::<Point>().is_ok());
        replies.contains("MESSAGE")
    },
};

#[derive(Parser)]
struct CommandLine {
    #[command(subcommand)]
    command: EngineCommand,
}

fn replies(command: &str, input: &[u8]) -> String {
    let mut output = Vec::new();
    let words = ["turnhall"].into_iter().chain(command.split(' '));
    CommandLine::parse_from(words).command.serve(input, &mut output).unwrap();
    String::from_utf8(output).unwrap()
}

fn check_replies(replies: &str, may_begin: impl Fn(&str) -> bool) {
    for line in replies.lines() {
        assert!(line.split(' ').next().is_some_and(&may_begin) && !line.contains(char::is_control), "{line:?}");
    }
}
