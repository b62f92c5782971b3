//! A move as arrows: one for each piece, from the slot that it leaves to the one where it arrives.

use itertools::Itertools;
use puzzengine_model::geometry::{Corner, Point};

use super::motion::{Motion, Travel};
use super::page::rounded;
use super::scene::{Caption, Scene};

const HEAD: f64 = 10.0;
/// Among more stickers than this, no way is clear.
const MOST_TO_AVOID: usize = 500;

pub(super) struct Arrow {
    pub shaft: String,
    pub head: String,
    /// The twist that is gained, if there is one.
    pub note: Option<Caption>,
}

impl Scene {
    pub(super) fn arrows(&self, motion: &Motion) -> Vec<Arrow> {
        let arrows = self.slots.iter().filter_map(|slot| {
            let before = |end| motion.travels.partition_point(|travel| travel.from < end);
            let own = &motion.travels[before(slot.stickers.start)..before(slot.stickers.end)];
            let length = |it: &Travel| {
                self.stickers[it.from].middle.distance(self.stickers[it.to].middle) as usize
            };
            let travel = own.iter().min_by_key(|it| it.turn.ok_or_else(|| length(it)))?;
            Some(self.arrow(motion, travel, slot.twists))
        });
        arrows.collect()
    }

    /// That of the turn that carries the sticker, unless it would pass over one that stays.
    /// Otherwise the bend that passes over the fewest.
    fn bend(&self, motion: &Motion, travel: &Travel) -> f64 {
        const BENDS: [f64; 4] = [-30.0, 30.0, -70.0, 70.0];
        let turn = travel.turn.map(|turn| -motion.turns[turn].degrees);
        if self.stickers.len() > MOST_TO_AVOID {
            return turn.unwrap_or(BENDS[0]);
        }
        let (from, to) = (self.stickers[travel.from].middle, self.stickers[travel.to].middle);
        let covered = |bend: f64| {
            let centre = Corner { at: from, bend }.centre(to).unwrap_or_default();
            self.stickers.iter().positions(move |spot| {
                let gap = (spot.middle.distance(centre) - from.distance(centre)).abs();
                gap < spot.room && (spot.middle - from).dot(spot.middle - to) < -1.0
            })
        };
        let moves = |sticker| motion.travels.binary_search_by_key(&sticker, |it| it.from).is_ok();
        let clearest = || BENDS.into_iter().min_by_key(|&bend| covered(bend).count());
        turn.filter(|&bend| covered(bend).all(moves)).or_else(clearest).unwrap_or(BENDS[0])
    }

    fn arrow(&self, motion: &Motion, travel: &Travel, twists: u32) -> Arrow {
        let (from, to) = (&self.stickers[travel.from], &self.stickers[travel.to]);
        // Here y points down, so a bend of the plane is the opposite one on the page.
        let (centre, start, degrees) = if from.middle.distance(to.middle) < 1.0 {
            (from.middle, from.middle + Point::towards(150.0, from.room.max(HEAD)), -270.0)
        } else {
            let bend = self.bend(motion, travel);
            let centre = Corner { at: from.middle, bend }.centre(to.middle).unwrap_or_default();
            let per_pixel = (1.0 / centre.distance(from.middle)).to_degrees();
            let clear = |room: f64| (0.65 * room * per_pixel).min(bend.abs() / 4.0) * bend.signum();
            let start = from.middle.turned_about(centre, clear(from.room));
            (centre, start, bend - clear(from.room) - clear(to.room))
        };
        let radius = centre.distance(start);
        let along = |degrees| start.turned_about(centre, degrees);
        let head_degrees = (HEAD / radius).to_degrees().min(degrees.abs() * 0.6) * degrees.signum();
        let (neck, tip) = (along(degrees - head_degrees), along(degrees));
        let wing = (tip - neck).right() * 0.5;
        let pair = |point: Point| format!("{} {}", rounded(point.x), rounded(point.y));
        let is_long = u8::from((degrees - head_degrees).abs() > 180.0);
        let (radius, clockwise) = (rounded(radius), u8::from(degrees < 0.0));
        let note = (travel.twist > 0).then(|| {
            let back = twists - travel.twist;
            let text = if back < travel.twist {
                format!("−{back}")
            } else {
                format!("+{}", travel.twist)
            };
            // Near the head, since arrows tend to cross half way.
            let beside = along(degrees * 0.7);
            Caption { text, middle: beside + (beside - centre) * (10.0 / radius.max(1.0)) }
        });
        Arrow {
            shaft: format!(
                "M{}A{radius} {radius} 0 {is_long} {clockwise} {}",
                pair(start),
                pair(neck)
            ),
            head: format!("M{}L{}L{}Z", pair(tip), pair(neck + wing), pair(neck - wing)),
            note,
        }
    }
}
