//! Every act that a player in a layer might do: where he might, and what is certain afterwards.
//!
//! An act that changes nothing that the layer says needs no check, because the player is then still in that layer.

use glam::DVec2;

use crate::format::{ClaimKind, Duty};
use crate::geometry::{Segment, comes_within, extent, gap_between, meets};
use crate::guard::World;
use crate::level::{Bodies, Distraction, PassageKind};
use crate::past::Past;
use crate::reach::{Thing, may_reach};
use crate::terrain::{Polygon, polygon};

/// Where an act might be done.
pub enum Site {
    Anywhere,
    /// Within a radius of a thing at this point, with nothing in the way.
    Point(Thing, DVec2, f64),
    /// Within a distance of one of these segments.
    Near(Vec<Segment>, f64),
    /// In this shape.
    Inside(Polygon),
    /// In a hiding spot.
    HidingSpot,
    /// With a clear line to a guard who is on one of these paths.
    InLineWith(Vec<Segment>),
}

/// What an act leads to.
pub enum Outcome<'a> {
    /// The plan ends, and the level is beaten.
    Finish,
    /// The player comes out of a passage at this point, after at least this time.
    Passage(DVec2, f64),
    /// The player stays where he is, and this is then certain.
    Change(Past<'a>),
}

/// Something that the player might do.
pub struct Act<'a> {
    /// A phrase for messages.
    pub name: String,
    pub site: Site,
    pub outcome: Outcome<'a>,
    /// The guard who is taken down, and the kind of claim that says when he cannot be.
    pub victim: Option<(usize, ClaimKind)>,
    /// How long the player must then stand still.
    pub delay: f64,
    /// The distraction, and what is certain afterwards if a clock starts with it.
    pub timed: Option<(&'a Distraction, Past<'a>)>,
    /// Whether it leaves a body, which a guard may find.
    pub leaves_a_body: bool,
}

impl Site {
    /// Whether some of `cell` might be at this site.
    pub fn may_include(&self, world: &World<'_>, past: &Past<'_>, cell: &[DVec2]) -> bool {
        let (terrain, gap) = (world.terrain, world.terrain.reach_slack());
        let is_shut = |door: usize| past.unused.contains(world.level.doors[door].id.as_str());
        match self {
            Self::Anywhere => true,
            &Self::Point(thing, at, radius) => may_reach(world, cell, (thing, [at; 2], radius), &is_shut),
            Self::Near(segments, radius) => {
                segments.iter().any(|&segment| comes_within(cell, segment, radius + gap))
            }
            Self::Inside(shape) => meets(cell, shape, gap),
            Self::HidingSpot => {
                terrain.hiding_spots.near(extent(cell, gap)).iter().any(|spot| meets(cell, spot, gap))
            }
            Self::InLineWith(paths) => paths.iter().any(|&path| {
                let [min, max] = extent(cell.iter().chain(&path), gap);
                may_reach(world, cell, (Thing::Guard, path, min.distance(max)), &is_shut)
            }),
        }
    }
}

/// The acts of a player with this `past`. `since` is the distraction that started his clock.
pub fn acts<'a>(world: &'a World<'a>, past: &Past<'a>, since: Option<&Distraction>) -> Vec<Act<'a>> {
    let mut list = List { world, past, since, acts: Vec::new() };
    list.add_moves();
    list.add_objects();
    list.add_lures();
    past.up.iter().for_each(|&guard| list.add_attacks(guard));
    list.acts.retain(|act| !matches!(&act.outcome, Outcome::Change(next) if past.follows_from(next)));
    list.acts
}

/// A list of acts that is being made.
struct List<'a, 'p> {
    world: &'a World<'a>,
    past: &'p Past<'a>,
    since: Option<&'p Distraction>,
    acts: Vec<Act<'a>>,
}

impl<'a> List<'a, '_> {
    fn add(&mut self, name: String, site: Site, outcome: Outcome<'a>) -> &mut Act<'a> {
        self.acts.push(Act {
            name,
            site,
            outcome,
            victim: None,
            delay: 0.0,
            timed: None,
            leaves_a_body: false,
        });
        let last = self.acts.len() - 1;
        &mut self.acts[last]
    }

    fn point(&self, thing: Thing, at: DVec2, radius: f64) -> Site {
        Site::Point(thing, at - self.world.terrain.origin, radius)
    }

    /// The time that the rules let a player cut from a wait.
    fn time_slack(&self) -> f64 {
        1.5 * (self.world.terrain.epsilon / self.world.level.player.speed.unwrap_or(1.0)).min(1e-6)
    }

    /// Adds finishing, doing a duty and taking a passage.
    fn add_moves(&mut self) {
        let (world, level, past) = (self.world, self.world.level, self.past);
        let is_done = past.duty.is_none()
            && !past.up.iter().any(|&guard| world.guards[guard].must_be_down)
            && !level.items.iter().any(|item| item.required && past.unused.contains(item.id.as_str()));
        for exit in level.exits.iter().filter(|_| is_done) {
            let site =
                self.point(if exit.through_walls { Thing::Zone } else { Thing::Place }, exit.at, exit.radius);
            self.add("finish".into(), site, Outcome::Finish);
        }
        let free = Outcome::Change(Past { duty: None, ..past.clone() });
        match &past.duty {
            Some(Duty::Carrying) if level.rules.bodies == Bodies::HidingSpots => {
                _ = self.add("hide a body".into(), Site::HidingSpot, free)
            }
            Some(Duty::Carrying) => self.add("drop a body".into(), Site::Anywhere, free).leaves_a_body = true,
            Some(Duty::Fighting(id)) => {
                let site =
                    world.find(id).map_or(Site::Anywhere, |guard| Site::InLineWith(world.paths(guard, None)));
                self.add(format!("beat {id:?}"), site, free);
            }
            None => {}
        }
        for passage in level.passages.iter().filter(|it| it.kind != PassageKind::Vent || !past.is_carrying())
        {
            let directions = [(passage.from, passage.to), (passage.to, passage.from)];
            for (from, to) in
                directions.into_iter().take(if passage.kind == PassageKind::Drop { 1 } else { 2 })
            {
                let outcome =
                    Outcome::Passage(to - world.terrain.origin, (passage.time - self.time_slack()).max(0.0));
                self.add(
                    format!("take the passage {:?}", passage.id),
                    self.point(Thing::Object, from, passage.radius),
                    outcome,
                );
            }
        }
    }

    /// Adds opening a door, picking up an item, healing and flipping a switch.
    fn add_objects(&mut self) {
        let (world, level, past) = (self.world, self.world.level, self.past);
        for door in &level.doors {
            let can_open = match &door.key {
                Some(key) => !past.unused.contains(key.as_str()),
                None => !level.switches.iter().any(|switch| switch.opens.contains(&door.id)),
            };
            let radius = door.radius.unwrap_or(1.0);
            if can_open && radius + world.terrain.reach_slack() >= world.terrain.clearance {
                let outline = crate::geometry::sides(&polygon(&door.area, world.terrain.origin)).collect();
                self.add(
                    format!("open {:?}", door.id),
                    Site::Near(outline, radius),
                    Outcome::Change(past.using([&door.id])),
                );
            }
        }
        for item in &level.items {
            let can_fall = |guard: usize| {
                world.guards[guard].reach != [0.0; 2] || world.guards[guard].cost_of_fight.is_some()
            };
            let site = match (item.carried_by.as_deref().map(|id| world.find(id)), item.at) {
                (Some(Ok(guard)), _) if past.up.contains(&guard) || !can_fall(guard) => continue,
                (None, Some(at)) => self.point(Thing::Object, at, item.radius),
                _ => Site::Anywhere,
            };
            self.add(format!("pick up {:?}", item.id), site, Outcome::Change(past.using([&item.id])));
        }
        for pack in &level.health_packs {
            self.add(
                format!("heal with {:?}", pack.id),
                self.point(Thing::Object, pack.at, pack.radius),
                Outcome::Change(past.using([&pack.id])),
            );
        }
        for switch in &level.switches {
            let guards = switch.turns_off.iter().filter_map(|id| world.find(id).ok());
            let next = guards.fold(past.using(&switch.opens), |past, guard| past.downing(guard));
            self.add(
                format!("flip {:?}", switch.id),
                self.point(Thing::Object, switch.at, switch.radius),
                Outcome::Change(next),
            );
        }
    }

    /// Adds triggers, distractions and throws.
    fn add_lures(&mut self) {
        let (world, level, past, since) = (self.world, self.world.level, self.past, self.since);
        for trigger in &level.triggers {
            let next = past.luring(|guard| trigger.patrols.contains_key(world.guards[guard].id));
            self.add(
                format!("enter {:?}", trigger.id),
                Site::Inside(polygon(&trigger.area, world.terrain.origin)),
                Outcome::Change(next),
            );
        }
        for lure in level.distractions.iter().filter(|&lure| since.is_none_or(|since| since.id != lure.id)) {
            let source = [lure.noise_at.unwrap_or(lure.at) - world.terrain.origin; 2];
            let may_hear = |guard: usize, earshot: f64| {
                world.guards[guard].hears
                    && gap_between(extent(world.paths(guard, since).as_flattened(), 0.0), source)
                        <= earshot + 2.0 * world.terrain.epsilon
            };
            let may_respond = |guard: usize| {
                lure.responses.contains_key(world.guards[guard].id)
                    || lure.noise.as_ref().is_some_and(|it| may_hear(guard, it.earshot))
            };
            // A response is known in advance only if the guard is motionless, and no earlier noise is still to sound.
            let others = level
                .distractions
                .iter()
                .filter(|other| other.id != lure.id)
                .filter_map(|other| other.noise.as_ref());
            let is_quiet = since.is_none()
                && others
                    .chain(level.player.noisemakers.iter().map(|it| &it.noise))
                    .all(|noise| noise.delay == 0.0);
            let timed = is_quiet.then(|| {
                (
                    lure,
                    past.luring(|guard| {
                        may_respond(guard) && world.timeline(guard).rests_from() != Some(0.0)
                    }),
                )
            });
            let site = self.point(Thing::Place, lure.at, lure.radius);
            self.add(format!("set off {:?}", lure.id), site, Outcome::Change(past.luring(may_respond)))
                .timed = timed;
        }
        let throws =
            level.player.noisemakers.iter().filter(|it| it.count > 0).map(|it| it.range + it.noise.earshot);
        if let Some(reach) = throws.reduce(f64::max) {
            for &guard in past.unlured.iter().filter(|&&guard| world.guards[guard].hears) {
                let site = Site::Near(world.paths(guard, since), reach + world.terrain.epsilon);
                self.add(
                    format!("lure {:?}", world.guards[guard].id),
                    site,
                    Outcome::Change(past.luring(|other| other == guard)),
                );
            }
        }
    }

    /// Adds striking, shooting and fighting `guard`.
    fn add_attacks(&mut self, guard: usize) {
        let (world, rules, past) = (self.world, &self.world.level.rules, self.past);
        let (id, is_unlured) = (world.guards[guard].id, past.unlured.contains(&guard));
        let kinds = [ClaimKind::OutOfReach, ClaimKind::OutOfShot].into_iter().zip(world.guards[guard].reach);
        for (kind, reach) in kinds
            .filter(|&(_, reach)| reach > 0.0 && !past.is_carrying() && past.takedowns < max_takedowns(world))
        {
            let is_by_hand = kind == ClaimKind::OutOfReach;
            let duty = if is_by_hand && rules.bodies != Bodies::Vanish {
                Some(Duty::Carrying)
            } else {
                past.duty.clone()
            };
            let next = Past { takedowns: past.takedowns + 1, duty, ..past.downing(guard) };
            let site =
                if is_unlured { Site::Near(world.paths(guard, self.since), reach) } else { Site::Anywhere };
            // A fight might begin during the wait, so the wait counts only in a level that has none.
            let delay = if is_by_hand && rules.combat.is_none() {
                (rules.takedown_time - self.time_slack()).max(0.0)
            } else {
                0.0
            };
            let act = self.add(format!("take down {id:?}"), site, Outcome::Change(next));
            (act.victim, act.delay) = (is_unlured.then_some((guard, kind)), delay);
        }
        let packs = world.level.health_packs.iter().filter(|pack| !past.unused.contains(pack.id.as_str()));
        let health = rules.combat.as_ref().map_or(0.0, |combat| combat.health)
            + packs.map(|pack| pack.health).sum::<f64>();
        if let Some(wounds) =
            world.guards[guard].cost_of_fight.map(|cost| past.wounds + cost).filter(|&it| it < health)
        {
            // Being noticed by this guard starts a fight. The player might let that happen anywhere.
            let duty = past.duty.clone().or((!world.may_be_lured(guard)).then(|| Duty::Fighting(id.into())));
            self.add(
                format!("fight {id:?}"),
                Site::Anywhere,
                Outcome::Change(Past { wounds, duty, ..past.downing(guard) }),
            );
        }
    }
}

/// The greatest number of take-downs in a plan, given the rules, the shots and the room in the hiding spots.
fn max_takedowns(world: &World<'_>) -> u32 {
    let level = world.level;
    let total = |counts: &mut dyn Iterator<Item = Option<u32>>| {
        counts.fold(0, |sum: u32, it| sum.saturating_add(it.unwrap_or(u32::MAX)))
    };
    let by_hand = match level.rules.bodies {
        _ if world.guards.iter().all(|guard| guard.reach[0] == 0.0) => 0,
        Bodies::HidingSpots => total(&mut level.hiding_spots.iter().map(|spot| spot.capacity)),
        _ => u32::MAX,
    };
    let shots = total(&mut level.player.weapons.iter().map(|weapon| weapon.shots));
    by_hand.saturating_add(shots).min(level.rules.max_takedowns.unwrap_or(u32::MAX))
}
