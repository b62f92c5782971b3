//! The files that keep a proof: one line of JSON for each result, only ever added to.
//!
//! A header names the puzzle, its terms and the subgroup. Every other line ends in a checksum that
//! depends on its header, so lines can be merged in any way, and none is taken for another proof's.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Way;
use crate::problem::Problem;
use crate::store::{StorageError, fingerprint, sync};

/// That of the lines. Those of every released version must stay readable.
const VERSION: u64 = 1;
/// How the names of the files begin: those with the results, and those with the long lists.
const NAMES: [&str; 2] = ["cosets", "waiting"];
const SUM_FIELD: &str = ",\"sum\":\"";

/// One result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Entry<W = Way> {
    Covered(Covered<W>),
    Waiting(Waiting<W>),
    /// A solution that is proven shortest.
    Shortest {
        shortest: W,
    },
}

/// How one coset was covered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Covered<W = Way> {
    /// It solves a position of the coset.
    pub coset: W,
    pub size: u64,
    pub copies: u64,
    /// How many passes over the cosets came before.
    pub pass: u32,
    /// How hard that pass tried.
    pub effort: u32,
    /// The last level of the marks, and the level that they were spread to.
    pub marked: usize,
    pub spread: usize,
    /// A solution of each position that was left, or of a symmetric image.
    pub left: Vec<W>,
    /// So many more were left, each of which has an image that was reached or solved.
    pub elsewhere: usize,
}

/// A coset that has left too many positions at a level. It is of no use once the bounds have met.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Waiting<W = Way> {
    pub waiting: W,
    pub effort: u32,
    pub marked: usize,
    pub spread: usize,
    pub elsewhere: usize,
    /// Tells apart lists that were made with other symmetries.
    pub images: u64,
    /// That of each position's least image.
    pub keys: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    puzzengine_cosets: u64,
    of: String,
    fingerprint: String,
    terms: Vec<String>,
    subgroup: Vec<usize>,
}

/// All the results that a folder holds.
#[derive(Default)]
pub struct Findings {
    /// The entries under each subgroup's terms.
    pub entries: IndexMap<Vec<usize>, Vec<Entry>>,
    /// The places of the lines that could not be read.
    pub damaged: Vec<String>,
}

/// The lines of one puzzle in one metric.
pub struct Record<'a> {
    problem: &'a Problem,
    /// The puzzle and the metric in words, and each term as it is written.
    description: String,
    terms: Vec<String>,
    fingerprint: u128,
    /// For each of `NAMES`. Its first addition opens it.
    files: [Option<File>; 2],
}

impl<W> Entry<W> {
    fn try_map<T>(self, map: impl Fn(W) -> Option<T>) -> Option<Entry<T>> {
        Some(match self {
            Self::Shortest { shortest } => Entry::Shortest { shortest: map(shortest)? },
            Self::Waiting(Waiting { waiting, effort, marked, spread, elsewhere, images, keys }) => {
                let waiting = map(waiting)?;
                Entry::Waiting(Waiting { waiting, effort, marked, spread, elsewhere, images, keys })
            }
            Self::Covered(covered) => {
                let Covered { size, copies, pass, effort, marked, spread, elsewhere, .. } = covered;
                let coset = map(covered.coset)?;
                let left = covered.left.into_iter().map(map).collect::<Option<_>>()?;
                Entry::Covered(Covered {
                    coset,
                    size,
                    copies,
                    pass,
                    effort,
                    marked,
                    spread,
                    left,
                    elsewhere,
                })
            }
        })
    }

    pub fn covered(&self) -> Option<&Covered<W>> {
        if let Self::Covered(covered) = self { Some(covered) } else { None }
    }
}

impl Covered {
    /// No position of the coset is farther than this.
    pub fn bound(&self, problem: &Problem) -> usize {
        self.left.iter().map(|way| way.cost(problem)).fold(self.spread, usize::max)
    }
}

impl<'a> Record<'a> {
    pub fn new(problem: &'a Problem, description: String, terms: Vec<String>) -> Self {
        Self {
            problem,
            description,
            terms,
            fingerprint: problem.fingerprint(),
            files: [None, None],
        }
    }

    /// The text of each file of results in `folder` and in its own folders, after its path.
    pub fn files(folder: &Path) -> Result<Vec<(String, String)>, StorageError> {
        let read = |path: PathBuf| {
            let bytes = fs::read(&path).map_err(|error| StorageError::of("read", &path, error))?;
            Ok((path.display().to_string(), String::from_utf8_lossy(&bytes).into_owned()))
        };
        let paths = paths(folder, NAMES[0])
            .map_err(|error| StorageError::of("keep a record in", folder, error));
        paths?.into_iter().map(read).collect()
    }

    /// The lines of the files of lists there. They may be larger than memory, and can be done without.
    pub fn lists(folder: &Path) -> impl Iterator<Item = String> + use<> {
        let files = paths(folder, NAMES[1]).into_iter().flatten().flat_map(File::open);
        let lines = files.flat_map(|file| BufReader::new(file).split(b'\n').map_while(Result::ok));
        lines.flat_map(String::from_utf8)
    }

    /// Removes the files in `folder` that hold nothing but this puzzle's lists. One that stays does no harm.
    pub fn drop_lists(&mut self, folder: &Path) {
        self.files[1] = None;
        for path in paths(folder, NAMES[1]).unwrap_or_default() {
            let first =
                File::open(&path).ok().and_then(|file| BufReader::new(file).lines().next()?.ok());
            if first.is_some_and(|line| matches!(self.header("", &line), Ok(Some(_)))) {
                let _ = fs::remove_file(path);
            }
        }
    }

    /// What some `files` hold. It refuses those of another puzzle or metric.
    pub fn read(&self, files: &[(String, String)]) -> Result<Findings, StorageError> {
        let lines = files.iter().flat_map(|(name, text)| {
            let lines = text.lines().map(trimmed);
            lines
                .zip(1..)
                .filter(|it| !it.0.is_empty())
                .map(move |(line, number)| (name, number, line))
        });
        let (mut findings, mut others) = (Findings::default(), Vec::new());
        for (name, number, line) in lines {
            match self.header(name, line)? {
                Some(subgroup) => _ = findings.entries.entry(subgroup).or_default(),
                None => others.push((name, number, line)),
            }
        }
        for (name, number, line) in others {
            let mut all = findings.entries.iter_mut();
            match all.find_map(|(subgroup, entries)| Some((self.entry(subgroup, line)?, entries))) {
                Some((entry, entries)) => entries.push(entry),
                // A run that was killed may have left half a line, which claims nothing.
                None if !line.ends_with('}') => {}
                None => findings.damaged.push(format!("{name}:{number}")),
            }
        }
        Ok(findings)
    }

    /// The subgroup that `line` of the file `name` names, if it is a header.
    fn header(&self, name: &str, line: &str) -> Result<Option<Vec<usize>>, StorageError> {
        #[derive(Deserialize)]
        struct Versioned {
            puzzengine_cosets: u64,
        }

        let Some(text) = checked(line, 0) else { return Ok(None) };
        if serde_json::from_str::<Versioned>(&text).is_ok_and(|it| it.puzzengine_cosets != VERSION)
        {
            return Err(StorageError::Refused(format!(
                "`{name}` was made by a later version of puzzengine; use that one, or name another folder"
            )));
        }
        let Ok(Header { of, fingerprint, subgroup, .. }) = serde_json::from_str(&text) else {
            return Ok(None);
        };
        if fingerprint != format!("{:032x}", self.fingerprint) {
            return Err(StorageError::Refused(format!(
                "`{name}` is the record of another puzzle or metric: {}; give the same definition and flags as then, or name another folder",
                of.escape_debug()
            )));
        }
        Ok(subgroup.iter().all(|&term| term < self.terms.len()).then_some(subgroup))
    }

    /// What `line` says, if it is a whole one of this `subgroup`.
    pub fn entry(&self, subgroup: &[usize], line: &str) -> Option<Entry> {
        let written: Entry<String> =
            serde_json::from_str(&checked(line, self.seed(subgroup))?).ok()?;
        written.try_map(|text| Way::read(&text, self.problem))
    }

    pub fn lines<'e>(
        &self,
        subgroup: &[usize],
        entries: impl Iterator<Item = &'e Entry>,
    ) -> String {
        let written =
            entries.filter_map(|it| it.clone().try_map(|way| Some(way.written(self.problem))));
        written.map(|entry| line(&entry, self.seed(subgroup))).collect()
    }

    /// Adds `entries` to the files in `folder`, and waits until the disk has them. A `part`, which is
    /// its number from 1 and their count, has files of its own.
    pub fn add(
        &mut self,
        (folder, part): (&Path, Option<(usize, usize)>),
        subgroup: &[usize],
        entries: &[Entry],
    ) -> Result<(), StorageError> {
        let part = part.map(|(number, parts)| format!("-{number}-of-{parts}")).unwrap_or_default();
        // A coset counts as done by its result, so its list is written first.
        for (kind, name) in NAMES.iter().enumerate().rev() {
            let own =
                entries.iter().filter(|it| usize::from(matches!(it, Entry::Waiting(_))) == kind);
            let (text, path) =
                (self.lines(subgroup, own), folder.join(format!("{name}{part}.jsonl")));
            if !text.is_empty() {
                let file = self.files[kind].take().map_or_else(|| self.open(&path, subgroup), Ok);
                let written = file.and_then(|mut file| {
                    file.write_all(text.as_bytes()).and_then(|()| sync(&file)).map(|()| file)
                });
                self.files[kind] =
                    Some(written.map_err(|error| StorageError::of("write to", &path, error))?);
            }
        }
        Ok(())
    }

    fn open(&self, path: &Path, subgroup: &[usize]) -> io::Result<File> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut file = File::options().create(true).append(true).open(path)?;
        let header = Header {
            puzzengine_cosets: VERSION,
            of: self.description.clone(),
            fingerprint: format!("{:032x}", self.fingerprint),
            terms: self.terms.clone(),
            subgroup: subgroup.to_vec(),
        };
        // The last line may have no end.
        let gap = if file.metadata()?.len() > 0 { "\n" } else { "" };
        file.write_all(format!("{gap}{}", line(&header, 0)).as_bytes()).map(|()| file)
    }

    fn seed(&self, subgroup: &[usize]) -> u64 {
        fingerprint((self.fingerprint, subgroup)) as u64
    }
}

/// The files in `folder` and in its own folders whose names have this `start`.
fn paths(folder: &Path, start: &str) -> io::Result<Vec<PathBuf>> {
    let list = |folder: &Path| -> io::Result<Vec<PathBuf>> {
        fs::read_dir(folder)?.map_ok(|entry| entry.path()).collect()
    };
    let own = match list(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        listed => listed?,
    };
    let inner = own.iter().flat_map(|path| list(path).unwrap_or_default()).collect_vec();
    let is_named = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with(start) && name.ends_with(".jsonl")
    };
    Ok(own.into_iter().chain(inner).filter(is_named).sorted().collect())
}

fn trimmed(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

fn sum(text: &str, seed: u64) -> String {
    format!("{:08x}\"}}", xxh3_64_with_seed(text.as_bytes(), seed) as u32)
}

/// `fields` as JSON, with their checksum as the last.
fn line(fields: &impl Serialize, seed: u64) -> String {
    let text = serde_json::to_string(fields).expect("a line is plain data");
    let open = &text[..text.len() - 1];
    format!("{open}{SUM_FIELD}{}\n", sum(open, seed))
}

/// `line` without its checksum, if that is right.
fn checked(line: &str, seed: u64) -> Option<String> {
    let (open, found) = trimmed(line).rsplit_once(SUM_FIELD)?;
    (found == sum(open, seed)).then(|| format!("{open}}}"))
}
