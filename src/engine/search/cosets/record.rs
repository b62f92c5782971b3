//! The files that keep a proof: one line of JSON for each result, only ever added to.
//!
//! A header names the puzzle, its terms and the subgroup. Every other line ends in a checksum that
//! depends on its header, so lines can be merged in any way, and none is taken for another proof's.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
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
const SUM_FIELD: &str = ",\"sum\":\"";

/// One result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Entry<W = Way> {
    Covered(Covered<W>),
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
    /// A solution of each position that was left, but for those that lie `elsewhere` too.
    pub left: Vec<W>,
    /// So many have a symmetric image in a coset that an earlier pass has put within `spread`.
    #[serde(default, skip_serializing_if = "num_traits::Zero::is_zero")]
    pub elsewhere: usize,
    /// If there are any: a digest of all such cosets.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub relies_on: String,
}

#[derive(Serialize, Deserialize)]
struct Header {
    puzzengine_cosets: u64,
    of: String,
    fingerprint: String,
    terms: Vec<String>,
    subgroup: Vec<usize>,
}

/// All that a folder holds.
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
    /// It is opened by the first addition.
    file: Option<File>,
}

impl<W> Entry<W> {
    fn try_map<T>(&self, map: impl Fn(&W) -> Option<T>) -> Option<Entry<T>> {
        Some(match *self {
            Self::Shortest { ref shortest } => Entry::Shortest { shortest: map(shortest)? },
            Self::Covered(ref covered) => {
                let &Covered { size, copies, pass, effort, marked, spread, elsewhere, .. } =
                    covered;
                let (coset, left) =
                    (map(&covered.coset)?, covered.left.iter().map(&map).collect::<Option<_>>()?);
                let relies_on = covered.relies_on.clone();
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
                    relies_on,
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
        Self { problem, description, terms, fingerprint: problem.fingerprint(), file: None }
    }

    /// The name of the file for a `part`, as its number from 1 and their count.
    pub fn path(folder: &Path, part: Option<(usize, usize)>) -> PathBuf {
        let part = part.map(|(number, parts)| format!("-{number}-of-{parts}"));
        folder.join(format!("cosets{}.jsonl", part.unwrap_or_default()))
    }

    /// The text of each record in `folder` and in its own folders, after its path.
    pub fn files(folder: &Path) -> Result<Vec<(String, String)>, StorageError> {
        let list = |folder: &Path| -> io::Result<Vec<PathBuf>> {
            fs::read_dir(folder)?.map_ok(|entry| entry.path()).collect()
        };
        let own = match list(folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            listed => {
                listed.map_err(|error| StorageError::of("keep a record in", folder, error))?
            }
        };
        let inner = own.iter().flat_map(|path| list(path).unwrap_or_default()).collect_vec();
        let is_record = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with("cosets") && name.ends_with(".jsonl")
        };
        let read = |path: PathBuf| {
            let bytes = fs::read(&path).map_err(|error| StorageError::of("read", &path, error))?;
            Ok((path.display().to_string(), String::from_utf8_lossy(&bytes).into_owned()))
        };
        own.into_iter().chain(inner).filter(is_record).sorted().map(read).collect()
    }

    /// What some `files` hold. It refuses those of another puzzle or metric.
    pub fn read(&self, files: &[(String, String)]) -> Result<Findings, StorageError> {
        let lines = files.iter().flat_map(|(name, text)| {
            let lines = text
                .lines()
                .map(|it| it.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'));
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
        written.try_map(|text| Way::read(text, self.problem))
    }

    pub fn lines(&self, subgroup: &[usize], entries: &[Entry]) -> String {
        let written =
            entries.iter().filter_map(|it| it.try_map(|way| Some(way.written(self.problem))));
        written.map(|entry| line(&entry, self.seed(subgroup))).collect()
    }

    /// Adds `entries` to the file at `path`, and waits until the disk has them.
    pub fn add(
        &mut self,
        path: &Path,
        subgroup: &[usize],
        entries: &[Entry],
    ) -> Result<(), StorageError> {
        let mut text = self.lines(subgroup, entries);
        let mut write = || {
            let file = match &mut self.file {
                Some(file) => file,
                none => {
                    fs::create_dir_all(path.parent().unwrap_or(path))?;
                    let file = File::options().create(true).append(true).open(path)?;
                    let header = Header {
                        puzzengine_cosets: VERSION,
                        of: self.description.clone(),
                        fingerprint: format!("{:032x}", self.fingerprint),
                        terms: self.terms.clone(),
                        subgroup: subgroup.to_vec(),
                    };
                    // A run that was killed may have left half a line.
                    let gap = if file.metadata()?.len() > 0 { "\n" } else { "" };
                    text = format!("{gap}{}{text}", line(&header, 0));
                    none.insert(file)
                }
            };
            file.write_all(text.as_bytes())?;
            sync(file)
        };
        write().map_err(|error| StorageError::of("write to", path, error))
    }

    fn seed(&self, subgroup: &[usize]) -> u64 {
        fingerprint((self.fingerprint, subgroup)) as u64
    }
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
    let (open, found) = line.rsplit_once(SUM_FIELD)?;
    (found == sum(open, seed)).then(|| format!("{open}}}"))
}
