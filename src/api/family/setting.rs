//! What `--set` gives a parameter: one value, a list or a range.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use crate::language::read_value;
use crate::{Error, Value};

/// A parameter's name and its values, read from text such as `n=8`, `n=4..12`, `n=4,6,8` or
/// `depth=0.2..1/2`.
///
/// ```
/// use puzzengine::{Setting, Value};
///
/// let (one, range): (Setting, Setting) = ("depth=1/4".parse()?, "n=4..12".parse()?);
/// assert_eq!((one.name(), one.only_value()), ("depth", Some(Value::Decimal(0.25))));
/// assert_eq!((range.only_value(), range.to_string()), (None, "n=4..12".into()));
/// # Ok::<(), puzzengine::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub(super) name: String,
    pub(super) values: Values,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Values {
    Listed(Vec<Value>),
    /// Both ends are included.
    Range(Value, Value),
}

impl Setting {
    /// The parameter `name`, with each of `values`.
    ///
    /// ```
    /// use puzzengine::{Setting, Value};
    ///
    /// assert_eq!(Setting::listed("n", [4, 6].map(Value::Whole)).to_string(), "n=4,6");
    /// ```
    pub fn listed(name: &str, values: impl IntoIterator<Item = Value>) -> Self {
        Self { name: name.into(), values: Values::Listed(values.into_iter().collect()) }
    }

    /// The parameter's name.
    ///
    /// ```
    /// assert_eq!("n=4..12".parse::<puzzengine::Setting>()?.name(), "n");
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its value, unless it gives a list or a range.
    ///
    /// ```
    /// assert_eq!("n=4,6".parse::<puzzengine::Setting>()?.only_value(), None);
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn only_value(&self) -> Option<Value> {
        match &self.values {
            Values::Listed(values) => values.iter().copied().exactly_one().ok(),
            Values::Range(..) => None,
        }
    }
}

impl FromStr for Setting {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let read = || {
            let (name, values) = text.split_once('=')?;
            let values = match values.split_once("..") {
                Some((low, high)) => {
                    Values::Range(read_value(low)?, read_value(high.trim_start_matches('='))?)
                }
                None => Values::Listed(values.split(',').map(read_value).collect::<Option<_>>()?),
            };
            Some(Self { name: name.trim().into(), values })
        };
        match read() {
            Some(Self { name, values: Values::Range(low, high) })
                if low.decimal() > high.decimal() =>
            {
                Err(Error::input(format!(
                    "a range starts with its least value, as in {name}={high}..{low}"
                )))
            }
            // `0,5` is a half in much of the world.
            Some(Self { name, values: Values::Listed(all) })
                if let [Value::Whole(0), Value::Whole(digits @ 2..)] = all[..] =>
            {
                Err(Error::input(format!(
                    "write a decimal with a point, {name}=0.{digits}, or this list the other way round"
                )))
            }
            Some(setting) => Ok(setting),
            None => Err(Error::input(
                "give a name and a number, a range or a list, as in n=8, n=4..12, n=4,6 or depth=0.25",
            )),
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.values {
            Values::Listed(values) => write!(out, "{}={}", self.name, values.iter().format(",")),
            Values::Range(low, high) => write!(out, "{}={low}..{high}", self.name),
        }
    }
}
