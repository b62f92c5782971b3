//! Which command honours which common flag. The rest are refused, and left out of its help.

use std::ffi::OsString;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, CommandFactory, FromArgMatches, ValueEnum};
use itertools::Itertools;

use super::Arguments;
use super::common::{Common, Format};
use super::failure::Failure;
use Flag::{MaxDepth, Metric, Moves, Set};
use Format::{Csv, Html, Json, Markdown};

/// The common flags that change a question. `--threads`, `--memory`, `--time` and `--quiet` say
/// only how to work, so every command takes those.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flag {
    Set,
    Moves,
    Metric,
    MaxDepth,
}

/// Each command, the flags that it honours, and its formats besides text.
const HONOURED: &[(&str, &[Flag], &[Format])] = &[
    ("check", &[Set], &[Json]),
    ("explain", &[Set, Moves, Metric], &[Json]),
    ("convert", &[Set, Moves], &[]),
    ("graph", &[Set, Moves, Metric, MaxDepth], &[]),
    ("count", &[Set, Moves, MaxDepth], &[Json]),
    ("analyze", &[Set, Moves, Metric, MaxDepth], &[Json, Csv, Markdown, Html]),
    ("diameter", &[Set, Moves, Metric], &[Json]),
    ("solve", &[Set, Moves, Metric, MaxDepth], &[Json]),
    ("cache", &[], &[Json]),
    ("method", &[Set, Moves, Metric], &[Json]),
    ("cases", &[Set, Moves, Metric, MaxDepth], &[Json, Csv, Markdown, Html]),
    ("scramble", &[Set, Moves, Metric], &[Json]),
    ("algs", &[Set, Moves, Metric, MaxDepth], &[Json]),
    ("draw", &[Set, Moves], &[]),
    ("play", &[Set, Moves, Metric, MaxDepth], &[Html]),
    ("publish", &[Set, Moves, Metric, MaxDepth], &[Html, Markdown]),
    ("list", &[], &[Json]),
    ("new", &[], &[]),
    ("fmt", &[], &[Json]),
    ("lsp", &[], &[]),
    ("completions", &[], &[]),
    ("man", &[], &[]),
];

impl Flag {
    const ALL: [Self; 4] = [Set, Moves, Metric, MaxDepth];

    fn id(self) -> &'static str {
        match self {
            Set => "set",
            Moves => "moves",
            Metric => "metric",
            MaxDepth => "max_depth",
        }
    }

    fn written(self) -> String {
        format!("--{}", self.id().replace('_', "-"))
    }
}

/// A command that the table forgets honours nothing.
fn honoured(command: &str) -> (&'static [Flag], &'static [Format]) {
    let row = HONOURED.iter().find(|(name, ..)| *name == command);
    row.map_or((&[], &[]), |&(_, flags, formats)| (flags, formats))
}

/// The whole command line. Each command has its own copy of the common flags.
pub(super) fn command_line() -> Command {
    command_line_for(|_| true)
}

/// The same, for only the commands that may be meant. Doing all slows every start.
fn command_line_for(may_be_meant: impl Fn(&str) -> bool) -> Command {
    let shared = Common::augment_args(Command::new(""));
    Arguments::command().mut_subcommands(|command| {
        if !may_be_meant(command.get_name()) {
            return command;
        }
        let (flags, formats) = honoured(command.get_name());
        let hidden = Flag::ALL.into_iter().filter(|flag| !flags.contains(flag)).map(Flag::id);
        let hidden = hidden.chain(formats.is_empty().then_some("format")).collect_vec();
        let copies = shared.get_arguments().cloned();
        command.args(copies.map(|it| {
            let hide = hidden.contains(&it.get_id().as_str());
            it.hide(hide)
        }))
    })
}

/// The process's arguments. Those that clap cannot read end the program, with exit code 2.
pub(super) fn read() -> Result<Arguments, Failure> {
    let words = std::env::args_os().collect_vec();
    let line = command_line_for(|name| words.iter().any(|word| word == name));
    let words = command_first(&line, words);
    let matches = line.get_matches_from(words);
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if arguments.common.wants_json() {
        super::failure::say_in_json();
    }
    let (command, given) = matches.subcommand().expect("a command is required");
    match objection(command, given, &arguments.common) {
        Some(objection) => Err(Failure::usage(objection)),
        None => Ok(arguments),
    }
}

/// Puts the command before any common flags. clap would let a flag after it replace the same flag
/// before it, and would see no conflict across it.
fn command_first(line: &Command, mut words: Vec<OsString>) -> Vec<OsString> {
    let are_flags = |start| Common::augment_args(Command::new("")).try_get_matches_from(start);
    let is_command = |&place: &usize| {
        line.find_subcommand(&words[place]).is_some() && are_flags(&words[..place]).is_ok()
    };
    if let Some(place) = (1..words.len()).find(is_command) {
        words[1..=place].rotate_right(1);
    }
    words
}

/// Why `command` cannot do as it is told, and what to do.
fn objection(command: &str, given: &ArgMatches, common: &Common) -> Option<String> {
    let (flags, formats) = honoured(command);
    let is_given = |flag: Flag| given.value_source(flag.id()) == Some(ValueSource::CommandLine);
    if let Some(flag) = Flag::ALL.into_iter().find(|&it| is_given(it) && !flags.contains(&it)) {
        return Some(format!(
            "`{command}` does not take `{}`; {}",
            flag.written(),
            way(command, flag)
        ));
    }
    if let Some(range) =
        common.range().filter(|_| !["check", "count", "analyze"].contains(&command))
    {
        return Some(format!(
            "`{command}` works on one member, and `--set {range}` chooses several; give one value"
        ));
    }
    let formats = if command == "count" && common.range().is_some() {
        honoured("analyze").1
    } else {
        formats
    };
    if common.format != Format::Text && !formats.contains(&common.format) {
        return Some(format!(
            "`{command}` has no format `{}`; {}",
            name(common.format),
            way_to_format(command, formats)
        ));
    }
    if let Some(name) =
        common.set.iter().unique_by(|it| it.to_string()).map(|it| it.name()).duplicates().next()
    {
        return Some(format!("`--set` gives `{name}` two values; give it one"));
    }

    let has = |id, value| given.get_raw(id).is_some_and(|mut all| all.any(|it| it == value));
    let objection = match command {
        "play" if is_given(MaxDepth) && !given.contains_id("GivenPosition") => {
            "`--max-depth` limits a position's solution; give a position, as with `--scramble`"
        }
        "fmt" if common.format == Json && has("files", "-") && !given.get_flag("check") => {
            "`fmt -` prints the file itself; leave out `--format`, or add `--check`"
        }
        _ => return None,
    };
    Some(objection.into())
}

fn way(command: &str, flag: Flag) -> String {
    match (command, flag) {
        ("count", Metric) => {
            "it counts what all moves reach. Choose moves with `--moves`, or get a metric's total \
             from `analyze --metric`"
                .into()
        }
        ("convert", Metric) => "it writes all moves. Choose some with `--moves`".into(),
        ("scramble", MaxDepth) => {
            "it draws from positions at any distance, or from `--min-distance` on. Leave it out"
                .into()
        }
        _ => {
            let takers = HONOURED.iter().filter(|(_, flags, _)| flags.contains(&flag));
            format!("leave it out. It is for {}", takers.map(|(name, ..)| name).join(", "))
        }
    }
}

fn way_to_format(command: &str, formats: &[Format]) -> String {
    match (command, formats) {
        ("convert", _) => "choose what it writes with `--to`".into(),
        ("graph", _) => "use `--to dot` or `--to graphml`".into(),
        (_, [format, ..]) => format!("leave out `--format`, or use `--format {}`", name(*format)),
        (_, []) => "leave out `--format`".into(),
    }
}

fn name(format: Format) -> String {
    format.to_possible_value().expect("no format is skipped").get_name().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_has_every_command() {
        let line = command_line();
        let commands = line.get_subcommands().map(Command::get_name).collect_vec();
        assert_eq!(HONOURED.iter().map(|&(name, ..)| name).collect_vec(), commands);
        line.debug_assert();
    }

    #[test]
    fn the_table_has_every_common_flag() {
        let shared = Common::augment_args(Command::new(""));
        let ids = shared.get_arguments().map(|it| it.get_id().as_str());
        let others = ids.filter(|&id| Flag::ALL.iter().all(|flag| flag.id() != id));
        assert_eq!(others.collect_vec(), ["format", "threads", "memory", "time", "quiet"]);
    }
}
