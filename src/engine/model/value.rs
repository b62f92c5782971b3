//! The value of a family's parameter.

use std::fmt;

use serde::Serialize;

/// What a parameter stands for. It prints as `--set` reads it.
///
/// ```
/// # use puzzengine_model as puzzengine;
/// use puzzengine::Value;
///
/// assert_eq!([Value::Whole(2), Value::Decimal(2.0)].map(|it| it.to_string()), ["2", "2.0"]);
/// assert_eq!((Value::Whole(2).whole(), Value::Whole(2).decimal()), (Some(2), 2.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    /// A count, such as that of the layers.
    Whole(i64),
    /// A measure, such as a cut's depth or a disk's radius.
    Decimal(f64),
}

impl Value {
    /// The number, if it is of the whole sort.
    ///
    /// ```
    /// # use puzzengine_model as puzzengine;
    /// assert_eq!(puzzengine::Value::Decimal(2.0).whole(), None);
    /// ```
    pub fn whole(self) -> Option<i64> {
        if let Self::Whole(number) = self { Some(number) } else { None }
    }

    /// The number, of either sort.
    ///
    /// ```
    /// # use puzzengine_model as puzzengine;
    /// assert_eq!(puzzengine::Value::Decimal(0.25).decimal(), 0.25);
    /// ```
    pub fn decimal(self) -> f64 {
        match self {
            Self::Whole(number) => number as f64,
            Self::Decimal(number) => number,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Whole(number) => write!(out, "{number}"),
            // Adding 0 turns -0 into 0.
            Self::Decimal(number) if number.fract() == 0.0 => write!(out, "{:.1}", number + 0.0),
            Self::Decimal(number) => write!(out, "{number}"),
        }
    }
}
