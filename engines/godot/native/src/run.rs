//! A running level: the simulation and the player's controller, as a class for GDScript.

use ghostrun::contents::{leaves_bodies, shape_name};
use ghostrun::simulation::{Interaction, PlayerController, PlayerStatus};
use ghostrun::{Battle, Combatant, CompanionStatus, Event, EventKind, GuardId, Point, Simulation, Targeting};
use godot::prelude::*;
use serde::Deserialize;

use crate::cones::Cones;
use crate::map::GhostrunMap;
use crate::space::Space;
use crate::values::{json_name, or_logged, read, record};

/// The argument of `choose_target`.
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
    space: Space,
    simulation: Simulation,
    player: PlayerController,
    cones: Cones,
}

impl Run {
    /// An event as the signal that the add-on emits. It is `None` for an event that has no signal.
    fn event_record(&self, event: &Event) -> Option<VarDictionary> {
        let (signal, detail) = match event.kind {
            EventKind::Became(state) => ("became", json_name(state).to_variant()),
            EventKind::Began(duty) => ("began", json_name(duty).to_variant()),
            EventKind::Glimpsed(who) => ("glimpsed", json_name(who).to_variant()),
            EventKind::Noticed(who) => ("noticed", json_name(who).to_variant()),
            EventKind::Attacked(who) => ("attacked", json_name(who).to_variant()),
            EventKind::Heard(at) => ("heard", self.space.to_scene(at).to_variant()),
            EventKind::FoundBody(victim) => ("found_body", (victim.index() as i64).to_variant()),
            EventKind::CalledBackup => ("called_backup", Variant::nil()),
            EventKind::OpenedDoor(door) => {
                ("opened_door", self.simulation.level().def().doors[door].id.to_variant())
            }
            _ => return None,
        };
        Some(record! { "guard": event.guard.index() as i64, "kind": signal, "detail": detail })
    }

    fn interaction_record(&self, interaction: &Interaction) -> VarDictionary {
        let on_guard =
            |action: &str, guard: &GuardId| record! { "action": action, "guard": guard.index() as i64 };
        match interaction {
            Interaction::Lift(guard) => on_guard("lift", guard),
            Interaction::Takedown(guard) => on_guard("takedown", guard),
            Interaction::Drop(guard) => on_guard("drop", guard),
            Interaction::Hide { guard, spot, .. } => {
                let name = shape_name(&self.simulation.level().def().hiding_spots[*spot]);
                record! { "action": "hide", "guard": guard.index() as i64, "spot": name }
            }
            Interaction::Use { object, verb, health, .. } => {
                record! { "action": "use", "object": *object, "verb": *verb, "health": *health }
            }
            _ => VarDictionary::new(),
        }
    }

    fn player_status(&self) -> PlayerStatus {
        self.player.status(&self.simulation)
    }
}

#[godot_api]
impl Run {
    /// Returns a new run, or a string that says why there can be none. `slack` is the player's extra reach.
    #[func]
    fn begin(map: Gd<GhostrunMap>, tuning: AnyDictionary, slack: f64) -> Variant {
        let begun = map.bind().placed().and_then(|map| {
            let simulation = Simulation::new(&map.level, read("tuning", &tuning)?)
                .map_err(|error| format!("tuning: {error}"))?;
            let player = PlayerController::new(&simulation, slack / map.space.scale());
            Ok(Self { space: map.space, simulation, player, cones: Cones::default() })
        });
        begun.map_or_else(|error| error.to_variant(), |run| Gd::from_object(run).to_variant())
    }

    /// Plays one frame with the player at this position, and returns the guards' events.
    #[func]
    fn step(&mut self, time: f64, work: i64, player: Vector2, is_crouched: bool) -> Array<VarDictionary> {
        or_logged(self.player.move_to(&mut self.simulation, self.space.to_level(player), is_crouched));
        let events = or_logged(self.player.step(&mut self.simulation, time, work.max(0) as u64));
        events.iter().filter_map(|event| self.event_record(event)).collect()
    }

    #[func]
    fn get_time(&self) -> f64 {
        self.simulation.time()
    }

    /// For each guard, his position, the angle of his facing in radians, and his meter.
    #[func]
    fn get_poses(&self) -> PackedVector4Array {
        let poses = self.simulation.guards().take(self.simulation.level().def().guards.len()).map(|guard| {
            let at = self.space.to_scene(guard.at);
            Vector4::new(at.x, at.y, Space::direction(guard.facing).angle(), guard.meter as real)
        });
        poses.collect()
    }

    #[func]
    fn get_state(&self, guard: u32) -> StringName {
        or_logged(
            self.simulation.guard(GuardId::from_index(guard as usize)).map(|guard| json_name(guard.state)),
        )
    }

    #[func]
    fn set_pace(&mut self, guard: u32, pace: f64) {
        or_logged(self.simulation.set_pace(GuardId::from_index(guard as usize), pace));
    }

    /// Takes a guard down by the game's own means.
    #[func]
    fn fell(&mut self, guard: u32) {
        or_logged(self.player.take_down(&mut self.simulation, GuardId::from_index(guard as usize)));
    }

    /// Takes a guard and his body out of the level.
    #[func]
    fn remove(&mut self, guard: u32) {
        or_logged(self.player.remove_guard(&mut self.simulation, GuardId::from_index(guard as usize)));
    }

    #[func]
    fn is_laser_on(&self, id: String) -> bool {
        or_logged(self.simulation.guard_id(&id).and_then(|laser| self.simulation.is_laser_on(laser)))
    }

    #[func]
    fn make_noise(&mut self, at: Vector2, earshot: f64) {
        or_logged(self.simulation.make_noise(self.space.to_level(at), earshot / self.space.scale()));
    }

    #[func]
    fn get_open_doors(&self) -> PackedStringArray {
        self.simulation.open_doors().map(GString::from).collect()
    }

    /// What `act` would do now. It is empty if nothing is within reach.
    #[func]
    fn get_deed(&self) -> VarDictionary {
        let interaction = self.player.interaction(&self.simulation);
        interaction.map(|interaction| self.interaction_record(&interaction)).unwrap_or_default()
    }

    /// Does what is within reach, and returns it. For a passage, `emerges` is where the player comes out.
    #[func]
    fn act(&mut self) -> VarDictionary {
        let Some(interaction) = or_logged(self.player.interact(&mut self.simulation)) else {
            return VarDictionary::new();
        };
        let mut record = self.interaction_record(&interaction);
        if let Interaction::Use { emerges_at: Some(far_end), .. } = interaction {
            record.set("emerges", self.space.to_scene(far_end));
        }
        record
    }

    /// The index of the guard whose body the player carries, or -1.
    #[func]
    fn get_carried(&self) -> i64 {
        self.player_status().carried_body.map_or(-1, |guard| guard.index() as i64)
    }

    #[func]
    fn leaves_bodies(&self) -> bool {
        leaves_bodies(self.simulation.level())
    }

    /// Whether a take-down or a passage keeps the player from moving.
    #[func]
    fn is_player_held(&self) -> bool {
        self.player_status().is_busy
    }

    #[func]
    fn is_player_at_an_exit(&self) -> bool {
        self.player.is_at_exit(&self.simulation)
    }

    /// What the player must still do before he may leave, in words.
    #[func]
    fn get_errand(&self) -> String {
        self.player_status().objective.unwrap_or_default()
    }

    /// With null it takes the companion away.
    #[func]
    fn place_companion(&mut self, at: Variant) {
        or_logged(self.simulation.place_companion(at.try_to().ok().map(|at| self.space.to_level(at))));
    }

    #[func]
    fn get_companion(&self) -> VarDictionary {
        let to_record = |companion: CompanionStatus| {
            record! { "at": self.space.to_scene(companion.at), "is_crouched": companion.is_crouched, "state": json_name(companion.state) }
        };
        self.simulation.companion().map(to_record).unwrap_or_default()
    }

    /// The index of the enemy whom the last of the allies should strike, or -1.
    #[func]
    fn choose_target(fight: AnyDictionary) -> i64 {
        let side = |side: &[Fighter]| {
            side.iter().map(|fighter| Combatant::new(fighter.at, fighter.attack, fighter.health)).collect()
        };
        let choice = read("fight", &fight).and_then(|Fight { allies, enemies }| {
            let battle = Battle::new(side(&allies), side(&enemies));
            battle
                .target(allies.len().saturating_sub(1), Targeting::default(), 0)
                .map_err(|error| error.to_string())
        });
        or_logged(choice).map_or(-1, |index| index as i64)
    }

    /// The corners and the colours of the cones of the guards whose senses reach to `within` this of the player.
    #[func]
    fn get_cones(&mut self, within: f64, calm: Color, alarmed: Color) -> VarArray {
        let near = self.simulation.guards_near(self.player_status().at, within / self.space.scale());
        let (corners, colours) = self.cones.mesh(&self.simulation, self.space, near, [calm, alarmed]);
        varray![&corners, &colours]
    }
}
