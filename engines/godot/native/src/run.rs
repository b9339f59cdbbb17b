//! A level as it runs.

use ghostrun::{
    Battle, Combatant, CompanionStatus, Event, EventKind, GuardId, GuardState, GuardStatus, Level, Point,
    Simulation, Targeting,
};
use ghostrun_world::geometry::Span;
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::{Effect, SensorKind, World};
use ghostrun_world::state::ResolvedAction;
use ghostrun_world::visibility::{Track, VisibilityQuery};
use godot::prelude::*;
use serde::Deserialize;

use crate::cones::Cones;
use crate::contents::name_of;
use crate::map::GhostrunMap;
use crate::player::{Move, Player};
use crate::space::Space;
use crate::values::{or_logged, read, record, word};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fight {
    allies: Vec<Fighter>,
    enemies: Vec<Fighter>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fighter {
    at: Point,
    attack: f64,
    health: f64,
}

/// For the add-on's own use: the simulation under a `GhostrunLevel`. A guard is known by his index.
#[derive(GodotClass)]
#[class(tool, no_init, rename = _GhostrunRun)]
pub struct Run {
    level: Level,
    space: Space,
    simulation: Simulation,
    player: Player,
    cones: Cones,
}

impl Run {
    fn told(&self, event: &Event) -> Option<VarDictionary> {
        let (signal, detail) = match event.kind {
            EventKind::Became(state) => ("became", word(state).to_variant()),
            EventKind::Began(duty) => ("began", word(duty).to_variant()),
            EventKind::Glimpsed(who) => ("glimpsed", word(who).to_variant()),
            EventKind::Noticed(who) => ("noticed", word(who).to_variant()),
            EventKind::Attacked(who) => ("attacked", word(who).to_variant()),
            EventKind::Heard(at) => ("heard", self.space.outward(at).to_variant()),
            EventKind::FoundBody(whose) => ("found_body", (whose.index() as i64).to_variant()),
            EventKind::CalledBackup => ("called_backup", Variant::nil()),
            EventKind::OpenedDoor(door) => ("opened_door", self.level.def().doors[door].id.to_variant()),
            _ => return None,
        };
        Some(record! { "guard": event.guard.index() as i64, "kind": signal, "detail": detail })
    }

    fn described(&self, chosen: Move) -> VarDictionary {
        let world = World::of(&self.level);
        let about =
            |action: &str, guard: SensorId| record! { "action": action, "guard": guard.index() as i64 };
        match (chosen, self.player.carrying()) {
            (Move::Lift(guard), _) => about("lift", guard),
            (Move::Do(ResolvedAction::Takedown(guard), _), _) => about("takedown", guard),
            (Move::Do(ResolvedAction::Drop, at), Some(guard)) => {
                match self.player.hands.world_state.spot_with_room(world, at) {
                    Some(spot) => {
                        record! { "action": "hide", "guard": guard.index() as i64, "spot": name_of(&self.level.def().hiding_spots[spot.index()]) }
                    }
                    None => about("drop", guard),
                }
            }
            (Move::Do(ResolvedAction::Use(device), _), _) => {
                let device = world.device(device);
                let health = if let Effect::Heal(health) = device.effect { health } else { 0.0 };
                record! { "action": "use", "object": device.name, "verb": device.verb, "health": health }
            }
            _ => VarDictionary::new(),
        }
    }
}

#[godot_api]
impl Run {
    /// A run, or the reason why there can be none.
    #[func]
    fn begin(map: Gd<GhostrunMap>, tuning: AnyDictionary, slack: f64) -> Variant {
        let begun = map.bind().placed().and_then(|map| {
            let simulation = Simulation::new(&map.level, read("tuning", &tuning)?)
                .map_err(|it| format!("tuning: {it}"))?;
            let mut player = Player::default();
            (player.at, player.slack) = (World::of(&map.level).start(), slack.max(0.0) / map.space.scale());
            Ok(Self {
                level: map.level.clone(),
                space: map.space,
                simulation,
                player,
                cones: Cones::default(),
            })
        });
        begun.map_or_else(|error| error.to_variant(), |it| Gd::from_object(it).to_variant())
    }

    #[func]
    fn step(&mut self, time: f64, work: i64, player: Vector2, is_crouched: bool) -> Array<VarDictionary> {
        let at = self.space.inward(player);
        match self.player.held(World::of(&self.level), self.simulation.time()).and_then(|it| it.emerges_at) {
            Some(_) => self.simulation.remove_player(),
            None => {
                or_logged(self.simulation.set_player(at, is_crouched).map(|()| self.player.at = at.into()))
            }
        }
        let events = or_logged(self.simulation.step(time, work.max(0) as u64).map(<[_]>::to_vec));
        self.player.hands.note_open_doors(&self.simulation);
        events.iter().filter_map(|it| self.told(it)).collect()
    }

    #[func]
    fn get_time(&self) -> f64 {
        self.simulation.time()
    }

    /// For each guard his place, the angle of his facing in radians, and his meter.
    #[func]
    fn get_poses(&self) -> PackedVector4Array {
        let poses = self.simulation.guards().take(self.level.def().guards.len()).map(|it| {
            let at = self.space.outward(it.at);
            Vector4::new(at.x, at.y, Space::direction(it.facing).angle(), it.meter as real)
        });
        poses.collect()
    }

    #[func]
    fn get_state(&self, guard: u32) -> StringName {
        or_logged(self.simulation.guard(GuardId::from_index(guard as usize)).map(|it| word(it.state)))
    }

    #[func]
    fn set_pace(&mut self, guard: u32, pace: f64) {
        or_logged(self.simulation.set_pace(GuardId::from_index(guard as usize), pace));
    }

    #[func]
    fn fell(&mut self, guard: u32) {
        or_logged(self.player.fell(
            World::of(&self.level),
            &mut self.simulation,
            GuardId::from_index(guard as usize),
        ));
    }

    #[func]
    fn remove(&mut self, guard: u32) {
        or_logged(self.player.remove(
            World::of(&self.level),
            &mut self.simulation,
            GuardId::from_index(guard as usize),
        ));
    }

    #[func]
    fn is_laser_on(&self, id: String) -> bool {
        let is_on = |laser: GuardStatus| {
            let (world, time) = (World::of(&self.level), self.simulation.time());
            let SensorKind::Laser { beam, .. } = world.sensor(laser.id.0).kind else { return false };
            let middle = Track::still(beam.from.midpoint(beam.to), Span::instant(time));
            laser.state != GuardState::Down
                && VisibilityQuery::exact(world)
                    .first_sighting(laser.id.0, middle)
                    .is_ok_and(|it| it.is_some())
        };
        or_logged(self.simulation.guard_id(&id).and_then(|it| self.simulation.guard(it)).map(is_on))
    }

    #[func]
    fn make_noise(&mut self, at: Vector2, earshot: f64) {
        or_logged(self.simulation.make_noise(self.space.inward(at), earshot / self.space.scale()));
    }

    #[func]
    fn get_open_doors(&self) -> PackedStringArray {
        let ids = self.level.def().doors.iter().map(|it| &it.id);
        ids.filter(|it| self.simulation.is_door_open(it) == Ok(true)).map(GString::from).collect()
    }

    #[func]
    fn get_deed(&self) -> VarDictionary {
        self.player
            .move_at_hand(World::of(&self.level), &self.simulation)
            .map(|it| self.described(it))
            .unwrap_or_default()
    }

    /// Does the deed at hand and gives it. After a passage it also has the place that he `emerges` at.
    #[func]
    fn act(&mut self) -> VarDictionary {
        let Some(chosen) = self.player.move_at_hand(World::of(&self.level), &self.simulation) else {
            return VarDictionary::new();
        };
        let (mut resolved, world) = (self.described(chosen), World::of(&self.level));
        or_logged(self.player.make(world, &mut self.simulation, chosen));
        if let Move::Do(ResolvedAction::Use(device), _) = chosen
            && let Effect::Convey { to, .. } = world.device(device).effect
        {
            resolved.set("emerges", self.space.outward(to));
            self.player.at = to;
            self.simulation.remove_player();
        }
        resolved
    }

    #[func]
    fn get_carried(&self) -> i64 {
        self.player.carrying().map_or(-1, |it| it.index() as i64)
    }

    #[func]
    fn leaves_bodies(&self) -> bool {
        World::of(&self.level).rules().leaves_bodies()
    }

    #[func]
    fn is_player_held(&self) -> bool {
        self.player.held(World::of(&self.level), self.simulation.time()).is_some()
    }

    #[func]
    fn is_player_at_an_exit(&self) -> bool {
        self.player.is_at_an_exit(World::of(&self.level))
    }

    /// What he must still do before he may leave, in words.
    #[func]
    fn get_errand(&self) -> String {
        self.player.hands.errand(World::of(&self.level)).unwrap_or_default()
    }

    /// With null it takes him away.
    #[func]
    fn place_companion(&mut self, at: Variant) {
        or_logged(self.simulation.place_companion(at.try_to().ok().map(|it| self.space.inward(it))));
    }

    #[func]
    fn get_companion(&self) -> VarDictionary {
        let told = |it: CompanionStatus| {
            record! { "at": self.space.outward(it.at), "is_crouched": it.is_crouched, "state": word(it.state) }
        };
        self.simulation.companion().map(told).unwrap_or_default()
    }

    /// The index of the enemy whom the last of the allies should strike, or -1.
    #[func]
    fn choose_target(fight: AnyDictionary) -> i64 {
        let side =
            |side: &[Fighter]| side.iter().map(|it| Combatant::new(it.at, it.attack, it.health)).collect();
        let choice = read("fight", &fight).and_then(|Fight { allies, enemies }| {
            let battle = Battle::new(side(&allies), side(&enemies));
            battle
                .target(allies.len().saturating_sub(1), Targeting::default(), 0)
                .map_err(|it| it.to_string())
        });
        or_logged(choice).map_or(-1, |it| it as i64)
    }

    /// The corners and the colours of what is seen by the guards whose sight comes `within` this of the player.
    #[func]
    fn get_cones(&mut self, within: f64, calm: Color, alarmed: Color) -> VarArray {
        let (world, player, within) = (World::of(&self.level), &self.player, within / self.space.scale());
        let near = self
            .simulation
            .guards()
            .filter(|it| player.at.distance(it.at.into()) <= within + world.sensor(it.id.0).range);
        let (corners, colours) =
            self.cones.mesh((world, self.space, &player.hands.world_state.facts), near, [calm, alarmed]);
        varray![&corners, &colours]
    }
}
