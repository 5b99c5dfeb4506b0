//! Both protocols, by transcript. Every search ends at a count of nodes or on a command.

mod gomocup;
mod uci;

use std::io::{self, BufRead, ErrorKind, Write};

use clap::Parser;

use crate::EngineCommand;
use crate::lines::LONGEST_LINE;

#[derive(Parser)]
struct CommandLine {
    #[command(subcommand)]
    command: EngineCommand,
}

fn serve(command: &str, input: impl BufRead, output: impl Write + Send) -> io::Result<()> {
    CommandLine::parse_from(["turnhall"].into_iter().chain(command.split(' '))).command.serve(input, output)
}

fn replies(command: &str, input: impl AsRef<[u8]>) -> Vec<String> {
    let mut output = Vec::new();
    serve(command, input.as_ref(), &mut output).unwrap();
    String::from_utf8(output).unwrap().lines().map(Into::into).collect()
}

#[test]
fn any_line_ending_and_any_bytes_are_read() {
    let input = b"\xef\xbb\xbfisready\r\n\n \tisready \r\xff\xfe\0 isready\nisready";
    assert_eq!(replies("uci", input), ["readyok"; 4]);
}

#[test]
fn a_line_that_is_too_long_is_refused_and_the_next_is_read() {
    let long = "x".repeat(LONGEST_LINE + 1);
    assert_eq!(replies("uci", format!("{long}\nisready")), ["info string the line is too long", "readyok"]);
    assert_eq!(replies("gomocup", format!("{long}\nSTART 15")), ["ERROR the line is too long", "OK"]);
}

#[test]
fn a_closed_output_ends_even_a_deep_search() {
    for (command, input) in [("uci", "go depth 99"), ("gomocup", "ABOUT")] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        assert_eq!(serve(command, input.as_bytes(), writer).unwrap_err().kind(), ErrorKind::BrokenPipe);
    }
}
