//! Several members of a family at once.

mod comparison;
mod scan;
mod setting;

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::interop::{Remembered, open};
use crate::language::{Advice, parse_text};
use crate::{Control, Error, Puzzle, ReadError, Value};
use scan::{Scan, outline, scan};
use setting::Values;

pub use comparison::{Comparison, Study};
pub(crate) use scan::{Stretch, simple_near};
pub use setting::Setting;

const MAX_MEMBERS: usize = 1000;

/// Each parameter that is set, with its value.
pub(crate) type Choice = Vec<(String, Value)>;

/// The members of a family that some [`Setting`]s choose.
///
/// A range of a whole parameter chooses each value. A range of a decimal one, such as a cut's depth,
/// is searched for the values at which the puzzle changes, and chooses each different puzzle once.
///
/// ```
/// use puzzengine::{Control, Family, Format};
///
/// let family = Family::load("pancakes", &["n=3..5".parse()?], &Control::default())?;
/// let table = family.compare(|puzzle| Ok(puzzle.count()?.into()))?.report(Format::Csv);
/// assert_eq!(table, "n,pieces,positions,note\n3,3,6,\n4,4,24,\n5,5,120,\n");
/// # Ok::<(), puzzengine::Error>(())
/// ```
pub struct Family {
    origin: Origin,
    settings: Vec<Setting>,
    /// With the values that each stands for, if a decimal parameter has a range.
    members: Vec<(Choice, Option<Stretch>)>,
    /// That parameter's place among the settings.
    scanned: Option<usize>,
    /// Where a search for changes gave up.
    stops: Vec<Choice>,
    control: Control,
    check: Box<Check>,
}

type Check = dyn Fn(&[(String, Value)]) -> Result<(), Error> + Send + Sync;

enum Origin {
    File(PathBuf, Remembered),
    Text(String),
}

impl Family {
    /// Those of the file at `path` or, if there is none, of the built-in family of that name. The
    /// time of `control` limits the search for changes.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let family = Family::load("cuboid", &["a=1,2".parse()?, "c=2..3".parse()?], &Control::default())?;
    /// assert_eq!(family.members().count(), 4);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn load(
        path: impl AsRef<Path>,
        settings: &[Setting],
        control: &Control,
    ) -> Result<Self, Error> {
        Self::new(Origin::File(path.as_ref().into(), Remembered::default()), settings, control)
    }

    /// Those of the text of a `.puz` file.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let text = "parameter d = 0.2\nsolid octahedron\ncut faces depth [d]";
    /// let family = Family::parse(text, &["d=0.3..0.4".parse()?], &Control::default())?;
    /// let depths: Vec<f64> = family.members().map(|(values, _)| values[0].1.decimal()).collect();
    /// assert_eq!(depths, [0.32, 1.0 / 3.0, 0.37]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn parse(text: &str, settings: &[Setting], control: &Control) -> Result<Self, Error> {
        Self::new(Origin::Text(text.into()), settings, control)
    }

    /// Each member's values for the settings, and its puzzle, which is read when it is asked for.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let family = Family::load("pancakes", &["n=1..2".parse()?], &Control::default())?;
    /// let are_valid: Vec<bool> = family.members().map(|(_, puzzle)| puzzle.is_ok()).collect();
    /// assert_eq!(are_valid, [false, true]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn members(&self) -> impl Iterator<Item = (&[(String, Value)], Result<Puzzle, Error>)> {
        let read = |values| {
            (self.check)(values)?;
            Ok(self.origin.read(values, Advice::Wanted)?)
        };
        self.members.iter().map(move |(values, _)| (&values[..], read(values)))
    }

    /// Each member's values for the settings, with no member read.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let family = Family::load("pancakes", &["n=4..5".parse()?], &Control::default())?;
    /// assert_eq!(family.choices().last(), Some(&[("n".to_owned(), Value::Whole(5))][..]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn choices(&self) -> impl Iterator<Item = &[(String, Value)]> {
        self.members.iter().map(|(values, _)| &values[..])
    }

    /// Has `check` called with each member's values before it is read. Its error stands in for the member.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let family = Family::load("pancakes", &["n=4,9999".parse()?], &Control::default())?;
    /// let family = family.with_check(|values| match values[0].1.decimal() < 100.0 {
    ///     true => Ok(()),
    ///     false => Err(Error::new(ErrorKind::Limit, "too many")),
    /// });
    /// assert_eq!(family.members().filter(|(_, puzzle)| puzzle.is_ok()).count(), 1);
    /// # Ok::<(), Error>(())
    /// ```
    #[must_use]
    pub fn with_check(
        self,
        check: impl Fn(&[(String, Value)]) -> Result<(), Error> + Send + Sync + 'static,
    ) -> Self {
        Self { check: Box::new(check), ..self }
    }

    fn new(origin: Origin, settings: &[Setting], control: &Control) -> Result<Self, Error> {
        let is_range = |setting: &Setting| matches!(setting.values, Values::Range(..));
        let usual =
            settings.iter().any(is_range).then(|| origin.read(&[], Advice::Unread).ok()).flatten();
        let is_decimal = |Setting { name, values }: &Setting| {
            let Values::Range(low, high) = values else { return false };
            let declared = usual.iter().flat_map(|it| it.values()).find(|it| it.0 == *name);
            declared.map(|it| it.1).into_iter().chain([*low, *high]).any(|it| it.whole().is_none())
        };
        let scanned = settings.iter().positions(is_decimal).at_most_one().map_err(|_| {
            Error::input("only one decimal parameter can have a range; list the other's values, as in r=0.6,0.7")
        })?;
        let too_many = || {
            Error::input(format!(
                "the settings choose over {MAX_MEMBERS} members; give shorter ranges"
            ))
        };
        let mut choices = vec![Choice::new()];
        for (nth, Setting { name, values }) in settings.iter().enumerate() {
            let values = match values {
                Values::Range(Value::Whole(low), Value::Whole(high)) if scanned != Some(nth) => {
                    (*low..=*high).take(MAX_MEMBERS + 1).map(Value::Whole).collect()
                }
                Values::Range(low, _) => vec![*low],
                Values::Listed(values) => values.clone(),
            };
            (choices.len() * values.len() <= MAX_MEMBERS).then_some(()).ok_or_else(too_many)?;
            let longer = choices.iter().cartesian_product(values);
            choices = longer
                .map(|(start, value)| [&start[..], &[(name.clone(), value)]].concat())
                .collect();
        }
        let (members, stops, settings, control) =
            (Vec::new(), Vec::new(), settings.to_vec(), control.clone());
        let check: Box<Check> = Box::new(|_| Ok(()));
        let mut family = Self { origin, settings, members, scanned, stops, control, check };
        for choice in choices {
            family.add(choice);
            (family.members.len() <= MAX_MEMBERS).then_some(()).ok_or_else(too_many)?;
        }
        Ok(family)
    }

    /// Adds one member, or each that the decimal range makes of it.
    fn add(&mut self, choice: Choice) {
        let Some((nth, &Values::Range(low, high))) =
            self.scanned.map(|it| (it, &self.settings[it].values))
        else {
            return self.members.push((choice, None));
        };
        let with = |value: f64| {
            let mut choice = choice.clone();
            choice[nth].1 = Value::Decimal(value);
            choice
        };
        let read = |value: f64| self.origin.read(&with(value), Advice::Unread).ok();
        let Scan { stretches, stopped_at } = scan(
            (low.decimal(), high.decimal()),
            |value| read(value).map(|it| outline(it.model())),
            |value| read(value).is_some_and(|it| it.warnings().is_empty()),
            &self.control,
        );
        self.members.extend(stretches.into_iter().map(|it| (with(it.value), Some(it))));
        self.stops.extend(stopped_at.map(with));
    }
}

impl Origin {
    fn read(&self, values: &[(String, Value)], advice: Advice) -> Result<Puzzle, ReadError> {
        match self {
            Self::File(path, files) => open(files, path, values, advice).map(Puzzle::opened),
            Self::Text(text) => parse_text(text, values, advice).map(Puzzle::parsed),
        }
    }
}
