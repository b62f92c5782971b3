//! Other sequences from one: the same without waste, and its mirror image.

use itertools::Itertools;
use puzzengine_model as model;
use puzzengine_model::Transformation;
use puzzengine_solve::{Mirror, merged, mirrors};

use crate::language::read_terms;
use crate::{Error, Sequence};

impl Sequence {
    /// The sequence that does the same, with the powers of each move joined where they meet or
    /// commute their way together. Nothing else is changed, so it need not be a shortest one.
    ///
    /// ```
    /// let sequence = puzzengine::Puzzle::load("3x3x3")?.sequence("R L R U U' F3")?;
    /// assert_eq!(sequence.simplified().to_string(), "R2 L F'");
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    #[must_use]
    pub fn simplified(&self) -> Self {
        let declared = &self.puzzle.0.declared;
        let Ok(moves) = self.somewhere() else { return self.clone() };
        let is_possible =
            |it: &model::Sequence| declared.try_apply(&declared.coloring.solved, it).is_ok();
        let simplified = |may_pass: &dyn Fn(&Transformation, &Transformation) -> bool| {
            merged(&moves, |of| &declared.move_or_rotation(of).transformation, may_pass)
        };
        // Rules may block a move where it would come to stand, or a power the other way round.
        let ways = [simplified(&Transformation::commutes_with), simplified(&|_, _| false)];
        let allowed = ways.into_iter().find(|it| is_possible(it) || !is_possible(&moves));
        allowed.map_or(self.clone(), |moves| self.with_moves(moves))
    }

    /// The sequence as a mirror shows it. `exchanged` names two moves that the mirror exchanges,
    /// such as `F B`. By default it is one that exchanges `L` and `R`, or else the one that keeps
    /// most moves. An image that the rules allow from solved comes before the others.
    ///
    /// ```
    /// let sequence = puzzengine::Puzzle::load("3x3x3")?.sequence("R U F'")?;
    /// assert_eq!(sequence.mirrored(None)?.to_string(), "L' U' F");
    /// assert_eq!(sequence.mirrored(Some("F B"))?.to_string(), "R' U' B");
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn mirrored(&self, exchanged: Option<&str>) -> Result<Self, Error> {
        let declared = &self.puzzle.0.declared;
        let (all, moves) = (mirrors(declared), self.somewhere()?);
        if all.is_empty() {
            return Err(Error::input(
                "this puzzle has no mirror that turns each of its moves into one",
            ));
        }
        let pair = exchanged.map(|text| {
            let terms = read_terms(declared, "--mirror", text)?;
            let named = terms.iter().flat_map(|term| &term.powers).map(|power| power.of);
            named.collect_array().ok_or_else(|| {
                Error::input(
                    "`--mirror` names the two moves that change places, as in `--mirror=\"F B\"`",
                )
            })
        });
        let pair: Option<[model::MoveId; 2]> = pair.transpose()?;
        let fits = |mirror: &&Mirror| {
            pair.is_none_or(|[first, second]| mirror.partner(first) == Some(second))
        };
        let mut fitting = all.iter().filter(fits).collect_vec();
        if fitting.is_empty() {
            return Err(Error::input(
                "no mirror of this puzzle exchanges those two moves; name others, or none",
            ));
        }
        let named = |name: &str| {
            declared.moves.iter().position(|it| it.name == name).map(model::MoveId::new)
        };
        let sides = named("L").zip(named("R")).filter(|_| pair.is_none());
        fitting.sort_by_key(|it| sides.is_none_or(|(left, right)| it.partner(left) != Some(right)));
        let images = fitting.iter().filter_map(|it| it.image(declared, &moves));
        let is_blocked =
            |it: &model::Sequence| declared.try_apply(&declared.coloring.solved, it).is_err();
        let image = images.min_by_key(is_blocked).ok_or_else(|| {
            Error::input("the mirror image of a rotation in this sequence is no rotation that the puzzle names")
        })?;
        Ok(self.with_moves(image))
    }

    /// With the names of the choices, if it was written with those.
    fn with_moves(&self, moves: model::Sequence) -> Self {
        let chosen = self.moves.is_open().then(|| self.puzzle.0.declared.write_scramble(&moves));
        let reread = chosen.and_then(|text| self.puzzle.sequence(&text).ok());
        reread.unwrap_or(Self { puzzle: self.puzzle.clone(), moves })
    }
}
