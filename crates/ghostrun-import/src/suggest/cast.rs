//! Decides which of a scene's things are the player, the guards, the goal and so on, by adding up the evidence of
//! their names and their structure.

use std::collections::{HashMap, HashSet};

use super::survey::Survey;
use super::vocabulary::{self as vocabulary, ENOUGH, FOV, NEXT_LEVEL, RANGE, ROUTE, SENSOR};
use super::words::Meaning;
use crate::scene::{Node, NodeId, NodeType};

/// A thing, and its score for some role.
pub type Scored = (NodeId, i32);

/// The things that are still free to be given a role.
pub struct Cast<'a> {
    survey: Survey<'a>,
    /// What each node shows by itself, indexed by its id.
    signs: Vec<Signs>,
    /// The points of routes, and the things that have a role, with their parts.
    taken: HashSet<NodeId>,
}

/// What a thing is built of, whatever it is called.
#[derive(Clone, Copy, Default)]
struct Signs {
    reads_input: bool,
    has_camera: bool,
    has_route: bool,
    navigates: bool,
    has_sensor: bool,
    has_cone_values: bool,
    has_trigger: bool,
    leads_on: bool,
}

impl Signs {
    fn of(survey: Survey<'_>, id: NodeId) -> Self {
        let node = survey.node(id);
        let code = survey.code(&[id]);
        let has_camera = survey.is_a(id, &["Camera"]);
        let films = has_camera
            || survey.scene.self_and_ancestors(id).take(2).any(|above| survey.is_a_virtual_camera(above));
        let is_the_games = !survey.is_an_engine() || survey.is_scripted(id);
        let properties = || node.properties.iter().filter(|(_, value)| is_the_games && !value.is_unset());
        let has = |meaning: &Meaning| meaning.best(properties().map(|(name, _)| name.as_str())) >= ENOUGH;
        let can_sense =
            || is_the_games || survey.is_a(id, &["RayCast"]) || survey.has_part(id, Node::is_trigger);
        Self {
            reads_input: code.0.iter().any(|script| script.reads_input),
            has_camera,
            has_route: properties().any(|(name, value)| survey.route_score(name, value) >= ENOUGH),
            navigates: survey.is_a(id, &["NavigationAgent", "NavMeshAgent"]),
            has_sensor: survey.is_an_engine() && SENSOR.best(survey.labels(id)) >= ENOUGH && can_sense(),
            has_cone_values: !films && (has(&FOV) || has(&RANGE)),
            has_trigger: node.is_trigger(),
            leads_on: has(&NEXT_LEVEL) || code.0.iter().any(|script| script.changes_scene),
        }
    }
}

impl<'a> Cast<'a> {
    pub fn new(survey: Survey<'a>) -> Self {
        let signs = (0..survey.scene.nodes.len()).map(|id| Signs::of(survey, id)).collect();
        let mut taken = HashSet::new();
        for id in survey.ids() {
            let node = survey.node(id);
            let routes =
                node.properties.iter().filter(|(name, value)| survey.route_score(name, value) >= ENOUGH);
            let linked = routes.flat_map(|(_, value)| value.items()).filter_map(|item| survey.linked(item));
            let named = (survey.is_plain(id) && ROUTE.best([node.name.as_str()]) >= ENOUGH).then_some(id);
            for route in linked.chain(named) {
                let is_a_point = |id: &NodeId| survey.is_plain(*id) || survey.node(*id).is_drawn_by_points;
                taken.extend(survey.node(route).children.iter().copied().chain([route]).filter(is_a_point));
            }
        }
        Self { survey, signs, taken }
    }

    /// The candidates for the player, the likeliest first.
    pub fn players(&self) -> Vec<Scored> {
        self.ranked(|id| {
            let has = self.signs_of(id);
            let is_a_character = self.survey.is_a_character(id);
            let is_steered = is_a_character && has(|signs| signs.reads_input);
            self.named(&vocabulary::PLAYER, id)
                + i32::from(is_a_character)
                + 4 * i32::from(is_steered)
                + 3 * i32::from(is_a_character && has(|signs| signs.has_camera))
                - 4 * i32::from(has(|signs| signs.has_route))
        })
    }

    /// In a map that names no player, the things that could be one: each is the only one of its class in its layer.
    pub fn loners(&self) -> Vec<Scored> {
        let survey = self.survey;
        let class = |id: NodeId| (survey.node(id).parent, survey.own_classes(id).next());
        let mut counts = HashMap::new();
        survey.ids().for_each(|id| *counts.entry(class(id)).or_insert(0) += 1);
        let mut loners = self.ranked(|id| {
            let node = survey.node(id);
            let is_alone =
                node.node_type == NodeType::Object && class(id).1.is_some() && counts[&class(id)] == 1;
            let is_a_point = !survey.is_an_engine() && node.figures.is_empty();
            let moves = node.properties.iter().any(|(name, _)| vocabulary::PLAYER_SPEED.fits(name));
            let is_a_device = self.named(&vocabulary::DEVICE, id) > 0;
            i32::from(is_alone && !is_a_device) * (ENOUGH * i32::from(is_a_point || moves) + i32::from(moves))
        });
        // Among equals, the player is the one that most of the game's maps have.
        let maps_with = |name: &str| survey.project.maps.iter().filter(|(_, map)| map.contains(name)).count();
        loners.sort_by_key(|&(id, score)| std::cmp::Reverse((score, class(id).1.map(maps_with))));
        loners
    }

    pub fn guards(&self) -> Vec<Scored> {
        self.ranked(|id| {
            if self.survey.scene.self_and_ancestors(id).any(|above| self.survey.is_a_virtual_camera(above)) {
                return 0;
            }
            let has = self.signs_of(id);
            let named = self.named(&vocabulary::GUARD, id);
            let sees = has(|signs| signs.has_sensor) || has(|signs| signs.has_cone_values);
            let moves = has(|signs| signs.has_route) || has(|signs| signs.navigates);
            // A bare marker in an engine needs a clear name, and the camera that draws the game is no guard.
            let is_doubtful = self.survey.is_plain(id) || self.signs[id].has_camera;
            named
                + 3 * i32::from(sees)
                + 2 * i32::from(moves)
                + i32::from(
                    has(|signs| signs.has_sensor)
                        && !self.signs[id].has_sensor
                        && has(|signs| signs.has_trigger),
                )
                + i32::from(self.survey.is_a_character(id))
                - 2 * i32::from(is_doubtful)
        })
    }

    pub fn goals(&self) -> Vec<Scored> {
        self.ranked(|id| {
            let has = self.signs_of(id);
            let is_touched = has(|signs| signs.has_trigger);
            let is_only_solid = !is_touched && self.survey.has_part(id, Node::is_solid);
            // A hazard loads a scene too, to start the level again.
            let is_something_else =
                self.survey.labels(id).iter().any(|label| vocabulary::GOAL.context(label) < 0);
            let leads_on = is_touched && !is_something_else && has(|signs| signs.leads_on);
            self.named(&vocabulary::GOAL, id) + 3 * i32::from(is_touched) + 3 * i32::from(leads_on)
                - 2 * i32::from(is_only_solid)
        })
    }

    pub fn is_called_a_goal(&self, id: NodeId) -> bool {
        self.named(&vocabulary::GOAL, id) >= ENOUGH - 1
    }

    pub fn is_called_a_guard(&self, id: NodeId) -> bool {
        self.named(&vocabulary::GUARD, id) > 0
    }

    /// The free things whose names have this meaning. In an engine they must be more than artwork.
    pub fn called(&self, meaning: &Meaning) -> Vec<NodeId> {
        let survey = self.survey;
        let acts = |id: NodeId| {
            !survey.is_an_engine()
                || survey.is_scripted(id)
                || !survey.is_plain(id) && survey.has_part(id, |part| part.body.is_some())
        };
        let score =
            |id: NodeId| Some(self.named(meaning, id)).filter(|&score| score > 0 && acts(id)).unwrap_or(0);
        self.ranked(score).into_iter().map(|(id, _)| id).collect()
    }

    /// Gives these things a role, so that neither they nor their parts get another.
    pub fn take(&mut self, ids: &[NodeId]) {
        self.taken.extend(ids.iter().flat_map(|&id| self.survey.scene.subtree(id)));
    }

    pub fn is_taken(&self, id: NodeId) -> bool {
        self.taken.contains(&id)
    }

    /// The score of a thing's names. Its layer or folder speaks for it too, though less.
    fn named(&self, meaning: &Meaning, id: NodeId) -> i32 {
        let survey = self.survey;
        let node = survey.node(id);
        let is_a_folder = |&parent: &NodeId| match survey.is_an_engine() {
            true => survey.is_plain(parent) && survey.node(parent).depth > 1 && !survey.is_plain(id),
            false => survey.own_classes(id).next().is_none() && !node.is_drawn_by_points,
        };
        let folder = node.parent.filter(is_a_folder).map(|parent| survey.node(parent).name.as_str());
        meaning.best(survey.labels(id)).max(meaning.best(folder) - if survey.is_an_engine() { 3 } else { 1 })
    }

    /// A test of whether a thing or one of its parts shows a sign. A folder shows none of its contents' signs.
    fn signs_of(&self, id: NodeId) -> impl Fn(fn(&Signs) -> bool) -> bool {
        let parts = if self.survey.is_plain(id) { vec![id] } else { self.survey.parts(id) };
        move |sign| parts.iter().any(|&part| sign(&self.signs[part]))
    }

    /// The free things that score enough, the best first. Of two that are nested, the outer is the thing and the
    /// inner a part of it, unless the outer is only a folder.
    fn ranked(&self, score: impl Fn(NodeId) -> i32) -> Vec<Scored> {
        let survey = self.survey;
        let is_a_thing = |&id: &NodeId| {
            let node = survey.node(id);
            let is_a_shape =
                survey.is_an_engine() && (node.body.is_some() || node.node_type == NodeType::Tile);
            matches!(node.node_type, NodeType::Object | NodeType::Tile)
                && !is_a_shape
                && !self.is_taken(id)
                && !survey.is_an_overlay(id)
        };
        let scores: HashMap<_, _> = survey
            .ids()
            .filter(is_a_thing)
            .map(|id| (id, score(id)))
            .filter(|&(_, score)| score >= ENOUGH)
            .collect();
        let above = |id: NodeId| survey.scene.self_and_ancestors(id).skip(1);
        let mut held = HashMap::<NodeId, usize>::new();
        for &id in scores.keys() {
            let is_whole = survey.is_a_character(id) || !survey.node(id).prefabs.concat().is_empty();
            above(id).for_each(|holder| *held.entry(holder).or_default() += usize::from(is_whole));
        }
        let is_a_folder = |id: NodeId| {
            let is_plural = survey.node(id).name.ends_with('s') && !survey.node(id).children.is_empty();
            match held.get(&id) {
                _ if survey.is_a_character(id) => false,
                Some(&wholes) => wholes > 1 || survey.is_plain(id) && (wholes > 0 || is_plural),
                None => survey.is_plain(id) && is_plural,
            }
        };
        let is_chosen = |id: NodeId| scores.contains_key(&id) && !is_a_folder(id);
        let is_whole = |id: NodeId| match above(id).find(|&holder| is_chosen(holder)) {
            Some(holder) => {
                survey.is_a_character(holder) && survey.node(holder).classes == survey.node(id).classes
            }
            None => true,
        };
        let mut ranked: Vec<_> = scores
            .iter()
            .map(|(&id, &score)| (id, score))
            .filter(|&(id, _)| is_chosen(id) && is_whole(id))
            .collect();
        ranked.sort_by_key(|&(id, score)| (-score, id));
        ranked
    }
}
