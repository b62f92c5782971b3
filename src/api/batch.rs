//! Solving the positions of a file or a stream, each as it comes.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;
use puzzengine_model::Event;
use puzzengine_model::lean::par_map;
use serde::ser::{Serialize, Serializer};

use super::lines::{Entry, Lines, entries};
use crate::interop::{
    Demands, Scramble, Target, is_scramble_file, placed, read_scrambles, read_target,
};
use crate::language::{KnownWords, Source};
use crate::{Answer, Error, Form, Position, Puzzle, ReadError, SolveOptions, Solver};

/// The most bytes that are read at once, and the most lines that are solved together.
const MAX_PIECE_BYTES: u64 = 4 << 20;
const MAX_LINES: u64 = 1 << 16;
/// Lines and their answers take at most one part in so many of the memory.
const MEMORY_SHARE: u64 = 4;
/// About what a line takes until it is answered: for itself, for each slot, and for each of its
/// bytes.
const LINE_BYTES: u64 = 2048;
const SLOT_BYTES: u64 = 64;
const TEXT_BYTES: u64 = 32;
/// The words of so many lines of a longer piece are remembered.
const LEARNED_LINES: usize = 32;
/// Lines that are slow to solve come in groups that take about so long.
const GROUP_TIME: Duration = Duration::from_secs(1);

/// Positions to solve: one on each line, or another tool's scramble file, or a KPuzzle pattern.
///
/// ```
/// # use puzzengine::*;
/// let mut batch = Batch::new("example", "(FR BR) (R+1)".as_bytes());
/// batch.form = Form::Cycles;
/// ```
pub struct Batch<'a> {
    lines: Lines<'a>,
    /// How to read each line.
    pub form: Form,
}

/// What became of one position of a batch. It prints and serialises as `solve --input` does.
///
/// ```
/// # use puzzengine::*;
/// let mut solver = Puzzle::load("floppy")?.solver(&Default::default())?;
/// solver.solve_batch(Batch::new("example", "R".as_bytes()), |lines| {
///     assert_eq!(lines[0].to_string(), "R  # line 1: 1 move in metric `turn`, shortest");
///     std::ops::ControlFlow::Continue(())
/// })?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    /// Where the position begins, from 1.
    pub line: usize,
    /// What a scramble file calls it.
    pub name: Option<String>,
    /// An error costs only this line.
    pub answer: Result<Answer, Error>,
}

/// A position that is yet to be solved.
type Question = (usize, Option<String>, Result<Position, Error>);
type Answered<'a> = &'a mut dyn FnMut(&[Line]) -> ControlFlow<()>;

impl<'a> Batch<'a> {
    /// What `reader` gives. Messages call it `name`.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let batch = Batch::new("standard input", std::io::stdin());
    /// ```
    pub fn new(name: &str, reader: impl Read + 'a) -> Self {
        Self { lines: Lines::new(name.into(), Box::new(reader)), form: Form::Any }
    }

    /// The file at `path`.
    ///
    /// ```no_run
    /// # use puzzengine::*;
    /// let batch = Batch::open("scrambles.txt")?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let name = path.as_ref().display().to_string();
        let file = File::open(path)
            .map_err(|error| Error::input(format!("cannot read `{name}`: {error}")))?;
        let mut batch = Self::new(&name, file);
        batch.lines.described = format!("`{name}`");
        Ok(batch)
    }
}

impl Puzzle {
    /// Reads a KPuzzle pattern as a goal. If it has this puzzle's pieces, it is a target. If not,
    /// it replaces the solved position. The puzzle that comes back has the pattern's warnings.
    ///
    /// ```no_run
    /// let (puzzle, target) = puzzengine::Puzzle::load("3x3x3.kpuzzle.json")?.aimed_at("cross.json")?;
    /// let mut options = puzzengine::SolveOptions::default();
    /// options.target = target;
    /// let solver = puzzle.solver(&options)?;
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn aimed_at(&self, pattern: impl AsRef<Path>) -> Result<(Self, Option<Position>), Error> {
        let source = Batch::open(pattern)?.lines.rest(MAX_PIECE_BYTES as usize)?;
        let (declared, legend) = (&self.0.declared, &self.0.legend);
        Ok(match read_target(&source, declared, legend)? {
            (Target::Position(position), warnings) => {
                let puzzle = self.redeclared(Arc::clone(declared), legend.clone(), warnings)?;
                (puzzle.clone(), Some(Position::new(&puzzle, (position.into(), None))))
            }
            (Target::Solved(legend), warnings) => {
                (self.redeclared(legend.repainted(declared).into(), legend, warnings)?, None)
            }
        })
    }
}

impl Solver {
    /// Solves each position of `batch`, and hands the lines to `answered` in their order, some at a
    /// time, until that breaks or the work is cancelled. No line waits for a later one to be read,
    /// unless it is numbered, since an indented line would carry it on.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// use puzzengine::{Batch, Puzzle};
    ///
    /// let mut solver = Puzzle::load("floppy")?.solver(&Default::default())?;
    /// let mut found = Vec::new();
    /// solver.solve_batch(Batch::new("example", "R F\nQ\nL\n".as_bytes()), |lines| {
    ///     found.extend(lines.iter().map(|line| (line.line, line.answer.is_ok())));
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(found, [(1, true), (2, false), (3, true)]);
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn solve_batch(
        &mut self,
        batch: Batch,
        mut answered: impl FnMut(&[Line]) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let control = self.options.control.clone();
        let share = control.room() / MEMORY_SHARE;
        let line_bytes = LINE_BYTES + SLOT_BYTES * self.puzzle.slots().len() as u64;
        let mut pace = Pace {
            lines: 0,
            most: (share / 2 / line_bytes).clamp(1, MAX_LINES) as usize,
            asked: 0,
        };
        let piece_bytes = (share / 2 / TEXT_BYTES).clamp(1 << 12, MAX_PIECE_BYTES);
        self.options.control = control.less(share.min(2 * MAX_LINES * line_bytes));
        let solved = self.solve_pieces(batch, piece_bytes as usize, &mut pace, &mut answered);
        self.options.control = control;
        solved
    }

    fn solve_pieces(
        &mut self,
        Batch { mut lines, form }: Batch,
        bytes: usize,
        pace: &mut Pace,
        answered: Answered,
    ) -> Result<(), Error> {
        let puzzle = self.puzzle.clone();
        let declared = &puzzle.0.declared;
        let mut words = KnownWords::default();
        while !lines.has_ended {
            let mut piece = lines.next(bytes)?;
            if pace.asked == 0
                && form == Form::Any
                && (lines.name.ends_with(".scr") || is_scramble_file(&piece, declared))
            {
                lines.put_back(&piece, 0);
                piece = lines.rest(bytes)?;
                if is_scramble_file(&piece, declared) {
                    self.solve_scramble_file(&piece, pace, answered)?;
                    break;
                }
            }
            let mut entries = entries(declared, &piece);
            if let Some(open) =
                entries.pop_if(|last| !lines.has_ended && last.is_numbered(declared))
            {
                lines.put_back(&piece, open.line_start());
            }
            if entries.len() > LEARNED_LINES && matches!(form, Form::Any | Form::Scramble) {
                let sample = entries.iter().step_by(entries.len() / LEARNED_LINES);
                sample.for_each(|entry| words.learn(declared, entry.text.text()));
            }
            let ask = |entry: Entry| {
                let (text, given) = (entry.text.text(), form.given(entry.text.text()));
                let known = words
                    .read(declared, text)
                    .and_then(|it| Some((declared.scrambled(&it).ok()?, Some(it))));
                let position = known.map_or_else(
                    || puzzle.position(given),
                    |reading| Ok(Position::given(&puzzle, given, reading)),
                );
                let place = |error: ReadError| {
                    ReadError::from(placed(&error.diagnostics()[0], &entry.excerpt()))
                };
                (entry.line, None, position.map_err(|error| place(error).into()))
            };
            if self.answer(entries, &ask, pace, answered)?.is_break() {
                break;
            }
        }
        if pace.asked == 0 {
            return Err(Error::input(format!(
                "{} holds no position; give one a line, or use `--scramble`, `--cycles` or `--position`",
                lines.described
            )));
        }
        Ok(())
    }

    /// A statement there may change the meaning of all that follows, so an error refuses the file.
    fn solve_scramble_file(
        &mut self,
        source: &Arc<Source>,
        pace: &mut Pace,
        answered: Answered,
    ) -> Result<(), Error> {
        let (puzzle, (scrambles, warnings)) = self.puzzle.reading(|member| {
            let (declared, legend) = (&member.0.declared, &member.0.legend);
            read_scrambles(source, (declared, legend), member.model())
                .map(|read| (member.clone(), read))
        })?;
        if !warnings.is_empty() {
            self.options.control.tell(&Event::Shortfall(warnings.iter().join("\n")));
        }
        let SolveOptions { target, goal, by_method, .. } = &self.options;
        let is_limited = |it: &Demands| it.max_depth.or(it.slack).or(it.solutions).is_some();
        if (*by_method || target.is_some() || goal.is_some())
            && scrambles.iter().any(|it| it.demands.goal.is_some())
        {
            return Err(Error::input(
                "a scramble with `?` has a goal of its own; leave out `--to`, `--goal` and `--method`",
            ));
        } else if *by_method && scrambles.iter().any(|it| is_limited(&it.demands)) {
            return Err(Error::input(
                "the scramble file limits the solutions, and a method cannot keep to that; leave out `--method`",
            ));
        }
        for (Demands { goal, metric, max_depth, slack, solutions }, alike) in
            &scrambles.into_iter().chunk_by(|it| it.demands.clone())
        {
            let puzzle = match goal {
                Some(goal) => puzzle.redeclared(
                    goal.repainted(&puzzle.0.declared).into(),
                    puzzle.0.legend.clone(),
                    Vec::new(),
                )?,
                None => puzzle.clone(),
            };
            // The options win over the file.
            let mut options = self.options.clone();
            let metric = metric.filter(|name| puzzle.model().metric(name).is_some());
            options.metric = options.metric.or(metric.map(String::from));
            (options.max_depth, options.memory) = (options.max_depth.or(max_depth), None);
            if options.slack.or(options.solutions).is_none()
                && !options.all
                && (slack.is_some() || solutions > Some(1))
            {
                (options.slack, options.solutions) = (slack.or(Some(0)), solutions);
            }
            let ask = |it: Scramble| {
                (it.line, it.name, Ok(Position::new(&puzzle, (it.position, it.moves))))
            };
            if puzzle.solver(&options)?.answer(alike.collect(), &ask, pace, answered)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Reads and solves `items`, a group at a time.
    fn answer<T: Send>(
        &mut self,
        items: Vec<T>,
        ask: &(impl Fn(T) -> Question + Sync),
        pace: &mut Pace,
        answered: Answered,
    ) -> Result<ControlFlow<()>, Error> {
        let mut items = items.into_iter();
        while items.len() > 0 {
            let size = if self.wants_whole_batches() { pace.most } else { pace.group() };
            let (begun, questions) = (Instant::now(), par_map(items.by_ref().take(size), ask));
            pace.asked += questions.len();
            let positions =
                questions.iter().filter_map(|it| it.2.as_ref().ok()).cloned().collect_vec();
            let mut answers = self.solve_each(&positions, items.len())?.into_iter();
            let line = |(line, name, position): Question| Line {
                line,
                name,
                answer: position.and_then(|_| answers.next().expect("each has an answer")),
            };
            pace.learn(positions.len(), begun.elapsed());
            if answered(&questions.into_iter().map(line).collect_vec()).is_break()
                || self.options.control.is_cancelled()
            {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// How many lines to solve together. More share their work better, and fewer are answered sooner.
struct Pace {
    lines: usize,
    most: usize,
    /// The positions so far.
    asked: usize,
}

impl Pace {
    fn group(&self) -> usize {
        self.lines.max(2 * rayon::current_num_threads()).min(self.most)
    }

    fn learn(&mut self, lines: usize, taken: Duration) {
        self.lines = (lines as f64 * GROUP_TIME.div_duration_f64(taken).min(4.0)) as usize;
    }
}

/// A line for each solution. All else is in comments, so each line reads back as a sequence.
impl fmt::Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = self.name.as_ref().map_or(String::new(), |name| format!(", {name}"));
        let comment =
            |verdict: &str| format!("# line {}{name}: {}", self.line, verdict.replace('\n', " "));
        match &self.answer {
            Ok(answer) if answer.solutions().first().is_some_and(|it| !it.is_empty()) => {
                let lines = answer.solutions().iter().zip(answer.report.verdicts());
                write!(
                    out,
                    "{}",
                    lines.map(|(moves, it)| format!("{moves}  {}", comment(&it))).format("\n")
                )
            }
            Ok(answer) => out.write_str(&comment(&answer.report.verdict())),
            Err(error) => {
                let message = error.diagnostics().first().map(|it| it.message().to_owned());
                out.write_str(&comment(&format!(
                    "error: {}",
                    message.unwrap_or_else(|| error.to_string())
                )))
            }
        }
    }
}

impl Serialize for Line {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct Fields<'a> {
            line: usize,
            #[serde(skip_serializing_if = "Option::is_none")]
            name: Option<&'a str>,
            #[serde(flatten)]
            answer: Option<&'a Answer>,
            #[serde(skip_serializing_if = "Option::is_none")]
            error: Option<&'a Error>,
        }
        let (answer, error) = (self.answer.as_ref().ok(), self.answer.as_ref().err());
        Fields { line: self.line, name: self.name.as_deref(), answer, error }.serialize(out)
    }
}
