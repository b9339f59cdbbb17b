//! Rules that state their own place. Each adds a node to the scene, so that it is built like anything that the
//! designer drew.

use ghostrun_world::InputError;
use ghostrun_world::geometry::{Polygon, Rect, Vec2};

use super::entry::Entry;
use super::{Kind, Mapping, Rule, Selector};
use crate::names::Patterns;
use crate::scene::{Figure, Node, NodeType, Pose, Scene, Vec3};

/// A place on the floor, in the editor's coordinates.
#[derive(Clone)]
pub enum Place {
    At(Vec2),
    Rect(Rect),
    /// With two points, it is a line.
    Polygon(Vec<Vec2>),
}

impl Place {
    pub const KEYS: [&str; 3] = ["at", "rect", "polygon"];

    /// Parses one of [`Self::KEYS`] in a rule for `kind`.
    pub(super) fn parse(entry: Entry<'_>, kind: Kind) -> Result<Self, InputError> {
        let is_an_area = kind.is_an_area() || matches!(kind, Kind::Door | Kind::Trigger | Kind::SafeArea);
        match entry.key {
            "at" if is_an_area || kind == Kind::Laser => {
                Err(entry
                    .refuse(format!("a {} cannot be a point", kind.noun()), "give it a rect or a polygon"))
            }
            "at" => Ok(Self::At(entry.pair()?.into())),
            "rect" => {
                let numbers = entry.items().iter().map(Entry::number).collect::<Result<Vec<_>, _>>().ok();
                let rect = numbers.and_then(|numbers| numbers.try_into().ok()).map(Rect::from_corners);
                rect.filter(|rect| rect.size().min_element() > 0.0)
                    .map(Self::Rect)
                    .ok_or_else(|| entry.is_not("two opposite corners of a rectangle", "[0, 0, 64, 32]"))
            }
            _ => {
                let corners = entry.items().iter().map(|corner| corner.pair().ok().map(Vec2::from)).collect();
                let is_enough = |corners: &Vec<Vec2>| match corners[..] {
                    [from, to] => from != to && (!is_an_area || kind.is_an_obstacle()),
                    _ => corners.len() > 2,
                };
                Option::filter(corners, is_enough)
                    .map(Self::Polygon)
                    .ok_or_else(|| entry.is_not("a list of corners", "[[0, 0], [64, 0], [0, 32]]"))
            }
        }
    }

    fn centre(&self) -> Vec2 {
        match self {
            Self::At(at) => *at,
            Self::Rect(rect) => rect.centre(),
            Self::Polygon(corners) => Polygon::new(corners.clone()).extent().centre(),
        }
    }

    /// A node of `kind` at this place. `lift` puts a point of the floor into the scene.
    fn node(&self, kind: Kind, name: String, lift: impl Fn(Vec2) -> Vec3) -> Node {
        let lifted = |corners: &[Vec2]| corners.iter().copied().map(&lift).collect();
        let figure = match self {
            Self::At(_) => None,
            Self::Rect(rect) => Some(Figure::Area(lifted(&rect.corners()))),
            Self::Polygon(ends) if ends.len() == 2 => {
                Some(Figure::Line { points: lifted(ends), curve_points: Vec::new() })
            }
            Self::Polygon(corners) => Some(Figure::Area(lifted(corners))),
        };
        // A guard's polygon is the guard's route.
        let at = match self {
            Self::Polygon(corners) if kind == Kind::Guard => corners[0],
            _ => self.centre(),
        };
        Node {
            pose: Pose::from_translation(lift(at)),
            figures: Vec::from_iter(figure),
            is_drawn_by_points: matches!(self, Self::Polygon(_)),
            is_stated: true,
            ..Node::new(NodeType::Object, name)
        }
    }
}

impl Mapping {
    /// Where the mapping puts the player, if it does. The player's thing in the scene still gives the values.
    pub fn stated_start(&self) -> Option<[f64; 2]> {
        let mut starts = self.rules.iter().filter(|rule| rule.kind == Kind::Start);
        starts.find_map(|rule| Some(rule.place.as_ref()?.centre().into()))
    }

    /// Adds a node to `scene` for each rule that states a place, and makes the rule match that node alone.
    pub fn add_places(&mut self, scene: &mut Scene) -> Result<(), InputError> {
        let height =
            scene.is_3d.then(|| self.space.floor.or_else(|| self.height_of_start(scene)).unwrap_or(0.0));
        let lift = |at: Vec2| height.map_or(at.extend(0.0), |y| Vec3::new(at.x, y, at.y));
        for rule in self.rules.iter_mut().filter(|rule| rule.kind != Kind::Start) {
            let Some(place) = &rule.place else { continue };
            let name = rule.name.clone().unwrap_or_else(|| rule.kind.noun());
            rule.node = Some(scene.add(Scene::ROOT, place.node(rule.kind, name, lift))?);
            rule.selectors =
                vec![Selector { name: Some(Patterns::new(vec!["*".into()])), ..Selector::default() }];
        }
        Ok(())
    }

    fn height_of_start(&self, scene: &Scene) -> Option<f64> {
        let starts: Vec<&Rule> = self.rules.iter().filter(|rule| rule.kind == Kind::Start).collect();
        let is_the_start = |&id: &usize| {
            let mut selectors = starts.iter().flat_map(|rule| &rule.selectors);
            !scene.nodes[id].is_disabled && selectors.any(|selector| selector.distance(scene, id).is_some())
        };
        (1..scene.nodes.len()).find(is_the_start).map(|id| scene.nodes[id].at().y)
    }
}
