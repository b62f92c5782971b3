//! The words that start statements.

use super::circles::CirclesKeyword;
use super::layout::LayoutKeyword;
use super::notation::NotationKeyword;
use super::solid::SolidKeyword;

/// The sort of a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keyword {
    Puzzle,
    About,
    Orbit,
    Move,
    Color,
    Colors,
    Ignore,
    Interchangeable,
    Metric,
    Include,
    Sequence,
    Stage,
    Phase,
    Rotation,
    Solved,
    Twisted,
    Show,
    Bandage,
    Forbid,
    Require,
    Slide,
    Parameter,
    Default,
    Notation(NotationKeyword),
    Circles(CirclesKeyword),
    Solid(SolidKeyword),
    Layout(LayoutKeyword),
}

const SPELLINGS: &[(&str, Keyword)] = &[
    ("puzzle", Keyword::Puzzle),
    ("about", Keyword::About),
    ("orbit", Keyword::Orbit),
    ("move", Keyword::Move),
    ("color", Keyword::Color),
    ("colors", Keyword::Colors),
    ("ignore", Keyword::Ignore),
    ("interchangeable", Keyword::Interchangeable),
    ("metric", Keyword::Metric),
    ("include", Keyword::Include),
    ("sequence", Keyword::Sequence),
    ("stage", Keyword::Stage),
    ("phase", Keyword::Phase),
    ("rotation", Keyword::Rotation),
    ("solved", Keyword::Solved),
    ("twisted", Keyword::Twisted),
    ("show", Keyword::Show),
    ("bandage", Keyword::Bandage),
    ("forbid", Keyword::Forbid),
    ("require", Keyword::Require),
    ("slide", Keyword::Slide),
    ("parameter", Keyword::Parameter),
    ("default", Keyword::Default),
    ("frame", Keyword::Notation(NotationKeyword::Frame)),
    ("alias", Keyword::Notation(NotationKeyword::Alias)),
    ("choice", Keyword::Notation(NotationKeyword::Choice)),
    ("spelling", Keyword::Notation(NotationKeyword::Spelling)),
    ("regrip", Keyword::Notation(NotationKeyword::Regrip)),
    ("facelets", Keyword::Notation(NotationKeyword::Facelets)),
    ("fallback", Keyword::Notation(NotationKeyword::Fallback)),
    ("disk", Keyword::Circles(CirclesKeyword::Disk)),
    ("pieces", Keyword::Circles(CirclesKeyword::Pieces)),
    ("omit", Keyword::Circles(CirclesKeyword::Omit)),
    ("region", Keyword::Circles(CirclesKeyword::Region)),
    ("solid", Keyword::Solid(SolidKeyword::Solid)),
    ("cut", Keyword::Solid(SolidKeyword::Cut)),
    ("moves", Keyword::Solid(SolidKeyword::Moves)),
    ("hold", Keyword::Solid(SolidKeyword::Hold)),
    ("shape", Keyword::Layout(LayoutKeyword::Shape)),
    ("sticker", Keyword::Layout(LayoutKeyword::Sticker)),
    ("mark", Keyword::Layout(LayoutKeyword::Mark)),
    ("paint", Keyword::Layout(LayoutKeyword::Paint)),
    ("caption", Keyword::Layout(LayoutKeyword::Caption)),
    ("button", Keyword::Layout(LayoutKeyword::Button)),
    ("pin", Keyword::Layout(LayoutKeyword::Pin)),
    ("mirror", Keyword::Layout(LayoutKeyword::Mirror)),
    ("fold", Keyword::Layout(LayoutKeyword::Fold)),
];

impl Keyword {
    pub(super) fn spellings() -> impl Iterator<Item = &'static str> {
        SPELLINGS.iter().copied().map(|(spelling, _)| spelling)
    }

    pub(super) fn from_word(word: &str) -> Option<Self> {
        match word {
            "colour" => Some(Self::Color),
            "colours" => Some(Self::Colors),
            _ => SPELLINGS
                .iter()
                .copied()
                .find(|&(spelling, _)| spelling == word)
                .map(|(_, keyword)| keyword),
        }
    }

    /// Whether such a statement is read before the parameters have values.
    pub(super) fn is_fixed(self) -> bool {
        matches!(self, Self::Puzzle | Self::Include | Self::Parameter)
    }

    /// The hint for a statement that is out of shape.
    pub(super) fn usage(self) -> &'static str {
        match self {
            Self::Puzzle => "write a title as `puzzle \"Dual Circle\"`",
            Self::About => {
                "write `about \"Two linked rings.\"`, `about moves \"…\"`, `about move R \"…\"`, `about sequence swap \"…\"` or `about method \"…\"`; between `\"\"\"` it may take several lines"
            }
            Self::Orbit => {
                "write an orbit as `orbit edges { a b c }` or `orbit edges twist 2 { e1..e12 }`"
            }
            Self::Move => {
                "write a move as `move R = (a b c) (d+1 e-1)`, or from others as `move F := [x: U]`"
            }
            Self::Rotation => {
                "write a rotation as `rotation y = (a b c d)`, or from others as `rotation z := [x: y]`"
            }
            Self::Solved => {
                "write `solved in any rotation`, `solved also = (a b)`, `solved also := R2` or `solved also = edges: b a c`"
            }
            Self::Twisted => "give the twists when solved, as in `twisted a+1 b-1 c1..c4+2`",
            Self::Show => "write `show twist mod 2 = a b c`",
            Self::Bandage => "list the slots where the joined pieces start, as in `bandage URF UF`",
            Self::Forbid => "write `forbid red in a` or `forbid { a b } in { c1..c4 }`",
            Self::Require => {
                "write `require gap in a before R` or `require { a b } in { c d } before R U`"
            }
            Self::Slide => {
                "write `slide gap along (a b c) (b d)`, or with names for the two ways `slide R L = gap along (1 2 3) (4 5 6)`"
            }
            Self::Parameter => {
                "write `parameter n = 6`, with its range `parameter n = 6 in 2..20`, or a decimal `parameter r = 0.7`"
            }
            Self::Color => {
                "write a color as `color red = a b c`, `color red = edges except a` or `color red = rest`"
            }
            Self::Colors => "write an orbit's colors as `colors edges = blue*6 red*4`",
            Self::Ignore => "write `ignore twist a b c` or `ignore pieces edges except a`",
            Self::Interchangeable => "list the colors, as in `interchangeable red green blue`",
            Self::Metric => {
                "write a metric as `metric quarter \"Title\" = U U' R R'`, `metric turn` or `metric step`"
            }
            Self::Default => "write `default rotation y = (a b c d)`",
            Self::Notation(keyword) => keyword.usage(),
            Self::Circles(keyword) => keyword.usage(),
            Self::Solid(keyword) => keyword.usage(),
            Self::Layout(keyword) => keyword.usage(),
            Self::Include => "write `include \"other.puz\"`",
            Self::Sequence => "name a sequence as `sequence swap = R U R' U'`",
            Self::Phase => "list the moves that are left for a phase, as in `phase { U D R2 F2 }`",
            Self::Stage => {
                "write a stage as `stage \"What it is for\" = solve { a b c } using { R U2 swap }`"
            }
        }
    }
}
