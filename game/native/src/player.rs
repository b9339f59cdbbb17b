//! The methods of `Rules` for the player's view, movement and weapons.

use godot::prelude::*;
use underwick_rules::{
    COMPANION_RANGE, Conditions, GRENADE_FUSE, GRENADE_RADIUS, Gait, KNIFE_REACH, KNIFE_VICTIMS,
    MovementInput, Setting, Speeds, WeaponEvent, WeaponInput,
};

use crate::{Rules, name_of};

#[godot_api(secondary)]
impl Rules {
    /// Sets the current level's speeds, in metres per second. `crouch` is 0 if the level sets none.
    #[func]
    fn set_speeds(&mut self, walk: f64, carry: f64, crouch: f64) {
        self.speeds = Speeds { walk, carry, crouch };
    }

    /// Turns the view by a mouse movement.
    #[func]
    fn turn(&mut self, pixels: Vector2) {
        let sensitivity = self.game.profile.settings.get(Setting::Sensitivity);
        self.game.look.turn([pixels.x.into(), pixels.y.into()], sensitivity);
    }

    /// Sets the view's yaw, in radians, and levels its pitch.
    #[func]
    fn face(&mut self, yaw: f64) {
        self.game.look.yaw = yaw;
        self.game.look.pitch = 0.0;
    }

    /// The view direction, as a camera's `rotation`.
    #[func]
    fn get_look(&self) -> Vector3 {
        Vector3::new(self.game.look.pitch as real, self.game.look.yaw as real, 0.0)
    }

    /// Advances by `delta` seconds. `held` names the pressed controls, and those of the conditions "ground",
    /// "ceiling" and "body" (carrying one) that hold.
    ///
    /// Returns the player's `velocity`, and the weapon events as `strokes`. Each has a `kind`, and a shot's
    /// deviation in radians as `stray`.
    #[func]
    fn step(&mut self, delta: f64, direction: Vector2, held: PackedStringArray) -> VarDictionary {
        let held = Vec::from_iter(held.as_slice().iter().map(GString::to_string));
        let has = |name: &str| held.iter().any(|held_name| held_name == name);
        let movement_input = MovementInput {
            direction: [direction.x.into(), direction.y.into()],
            runs: has("run"),
            crouches: has("crouch"),
            jumps: has("jump"),
        };
        let conditions = Conditions {
            is_on_floor: has("ground"),
            is_on_ceiling: has("ceiling"),
            is_carrying: has("body"),
        };
        let weapon_input = WeaponInput {
            fires: has("fire"),
            aims: has("aim"),
            reloads: has("reload"),
            inspects: has("inspect"),
            slashes: has("knife"),
            throws_grenade: has("grenade"),
            throws_bolt: has("bolt"),
            ..WeaponInput::default()
        };
        let (velocity, events) =
            self.game.step((movement_input, weapon_input), conditions, self.speeds, delta);
        let to_dictionary = |event| -> VarDictionary {
            let (kind, deviation) = match event {
                WeaponEvent::Shot(deviation) => ("shot", deviation),
                WeaponEvent::Slash => ("slash", [0.0; 2]),
                WeaponEvent::Grenade => ("grenade", [0.0; 2]),
                WeaponEvent::Bolt => ("bolt", [0.0; 2]),
                WeaponEvent::Reload => ("reload", [0.0; 2]),
                WeaponEvent::Click => ("click", [0.0; 2]),
            };
            vdict! { "kind" => kind, "stray" => Vector2::from_array(deviation.map(|value| value as real)) }
        };
        let events: Array<_> = events.into_iter().map(to_dictionary).collect();
        vdict! { "velocity" => Vector3::from_array(velocity.map(|value| value as real)), "strokes" => &events }
    }

    /// The player's state, for the HUD and the view model.
    #[func]
    fn get_state(&self) -> VarDictionary {
        let game = &self.game;
        let kit = self.game.profile.kit;
        vdict! {
            "health" => game.health, "full_health" => game.profile.upgrades.max_health(), "gold" => game.profile.gold,
            "loaded" => kit.loaded, "spare" => kit.spare, "has_grenade" => kit.has_grenade,
            "activity" => &name_of(game.weapons.activity), "progress" => game.weapons.progress(),
            "is_aiming" => game.weapons.is_aiming, "spread" => game.weapons.spread(),
            "is_running" => game.movement.gait == Gait::Run, "is_crouched" => game.movement.gait == Gait::Crouch,
        }
    }

    /// The weapons' constants. Lengths are in metres, and the grenade's `fuse` is in seconds.
    #[func]
    fn get_ranges() -> VarDictionary {
        vdict! {
            "knife_reach" => KNIFE_REACH, "knife_victims" => KNIFE_VICTIMS as i64, "fuse" => GRENADE_FUSE, "blast" => GRENADE_RADIUS,
            "sling" => COMPANION_RANGE,
        }
    }
}
