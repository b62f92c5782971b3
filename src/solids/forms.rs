//! The solids that there are: their faces, with the usual names and colors.

use glam::DVec3;
use itertools::Itertools;

use super::polygon::Plane;

/// A prism's sides. Each has a letter and a color.
pub(crate) const MAX_SIDES: usize = 18;

/// `layouts/palette` and `layouts/faces` paint them.
const COLORS: &str = "white yellow green red blue orange purple sky lime pink cream grey brown teal \
    navy olive maroon magenta tan mint";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Tetrahedron,
    Octahedron,
    Dodecahedron,
    Icosahedron,
    /// Its lengths along x, y and z.
    Cuboid(DVec3),
    Prism {
        sides: usize,
        height: f64,
    },
}

/// A form's faces. Each text has a word for each of them.
pub(super) struct Faces {
    /// In the order of their moves.
    pub names: String,
    pub planes: Vec<Plane>,
    pub colors: &'static str,
    /// The face that each hangs on in the net. One hangs on itself.
    pub hinges: String,
    /// The names again. A piece's name starts with the earliest of its faces.
    pub precedence: String,
}

impl Form {
    pub(crate) const CUBE: Self = Self::Cuboid(DVec3::splat(2.0));

    /// The faces of a Platonic solid, and a prism's sides, lie 1 from the centre.
    pub(super) fn faces(self) -> Faces {
        let faces = |names: &str, normals: &[DVec3], colors, hinges: &str, precedence: &str| {
            let height = |normal: DVec3| match self {
                Self::Cuboid(size) => size.dot(normal.abs()) / 2.0,
                Self::Prism { height, .. } if normal.y.abs() > 0.5 => height / 2.0,
                _ => 1.0,
            };
            let planes = normals.iter().map(|&normal| Plane { normal, height: height(normal) });
            let [names, hinges, precedence] = [names, hinges, precedence].map(String::from);
            Faces { names, planes: planes.collect(), colors, hinges, precedence }
        };
        match self {
            Self::Tetrahedron => {
                let [front, left, right] = [0.0, -120.0, 120.0].map(|it| towards(it, 1.0 / 3.0));
                let normals = [front, left, right, -DVec3::Y];
                faces("F L R D", &normals, "green red blue yellow", "F F F F", "F L R D")
            }
            Self::Cuboid(_) => faces(
                "U R F D L B",
                &[DVec3::Y, DVec3::X, DVec3::Z, -DVec3::Y, -DVec3::X, -DVec3::Z],
                "white red green yellow orange blue",
                "F F F F F R",
                "U D F B R L",
            ),
            Self::Octahedron => {
                let around = |way: DVec3| (way * 2f64.sqrt() + DVec3::Z).normalize();
                let [up, front, right, left] =
                    [DVec3::Y, -DVec3::Y, DVec3::X, -DVec3::X].map(around);
                faces(
                    "U F R L D B BR BL",
                    &[up, front, right, left, -up, -front, -left, -right],
                    "white green red purple yellow blue grey orange",
                    "R F F F F BR R L",
                    "U D F B R L BR BL",
                )
            }
            Self::Dodecahedron => {
                let rise = 0.2f64.sqrt();
                let upper = [0.0, -72.0, -144.0, 144.0, 72.0].map(|it| towards(it, rise));
                let lower = [36.0, -36.0, -108.0, 180.0, 108.0].map(|it| towards(it, -rise));
                faces(
                    "U F L BL BR R FR FL DL B DR D",
                    &[&[DVec3::Y][..], &upper, &lower, &[-DVec3::Y]].concat(),
                    "white green purple yellow blue red cream sky orange lime pink grey",
                    "U U U U U U D D D D R DR",
                    "U D F B R L BR BL FR FL DR DL",
                )
            }
            Self::Icosahedron => {
                let rise = |sign: f64| ((5.0 + sign * 20f64.sqrt()) / 15.0).sqrt();
                let rings = [(0, rise(1.0)), (0, rise(-1.0)), (36, -rise(-1.0)), (36, -rise(1.0))];
                let ring = |(start, rise): (i32, f64)| {
                    (-2..3).map(move |nth| towards((start + 72 * nth).into(), rise))
                };
                let names = "A B C D E F G H I J K L M N O P Q R S T";
                let hinges = "F G H I J K L H M N G H H I J K L M N O";
                faces(names, &rings.into_iter().flat_map(ring).collect_vec(), COLORS, hinges, names)
            }
            Self::Prism { sides, .. } => {
                let names = match sides {
                    3 => "F R L",
                    4 => "F R B L",
                    5 => "F R BR BL L",
                    6 => "F FR BR B BL FL",
                    _ => "A B C E F G H I J K L M N O P Q R S",
                };
                let names = names.split(' ').take(sides).collect_vec();
                // The row of sides has the first in its middle.
                let hinge = |nth: usize| match nth {
                    0 => names[0],
                    _ if 2 * nth <= sides => names[nth - 1],
                    _ => names[(nth + 1) % sides],
                };
                let hinges = [0, 0].into_iter().chain(0..sides).map(hinge).join(" ");
                let around = (0..sides).map(|nth| towards(360.0 * nth as f64 / sides as f64, 0.0));
                let normals = [DVec3::Y, -DVec3::Y].into_iter().chain(around).collect_vec();
                let names = format!("U D {}", names.join(" "));
                faces(&names, &normals, COLORS, &hinges, &names)
            }
        }
    }
}

/// The direction that lies so many `degrees` to the right of the front, and has this `rise` in y.
fn towards(degrees: f64, rise: f64) -> DVec3 {
    let ((sin, cos), level) = (degrees.to_radians().sin_cos(), (1.0 - rise * rise).sqrt());
    DVec3::new(level * sin, rise, level * cos)
}
