//! The player's eyes, legs and hands.

use godot::prelude::*;
use underwick_rules::{
    COMPANION_RANGE, Footing, GRENADE_FUSE, GRENADE_RADIUS, Gait, Grip, KNIFE_REACH, KNIFE_VICTIMS, Setting,
    Speeds, Stick, Stroke,
};

use crate::{Rules, name_of};

#[godot_api(secondary)]
impl Rules {
    #[func]
    fn set_speeds(&mut self, walk: f64, carry: f64, crouch: f64) {
        self.speeds = Speeds { walk, carry, crouch };
    }

    /// By a movement of the mouse.
    #[func]
    fn turn(&mut self, pixels: Vector2) {
        let sensitivity = self.game.profile.settings.get(Setting::Sensitivity);
        self.game.look.turn([pixels.x.into(), pixels.y.into()], sensitivity);
    }

    #[func]
    fn face(&mut self, yaw: f64) {
        (self.game.look.yaw, self.game.look.pitch) = (yaw, 0.0);
    }

    /// As a camera's rotation.
    #[func]
    fn get_look(&self) -> Vector3 {
        Vector3::new(self.game.look.pitch as real, self.game.look.yaw as real, 0.0)
    }

    /// `held` names the controls that are down and what holds of his footing. It gives his `velocity` and his `strokes`.
    #[func]
    fn step(&mut self, time: f64, way: Vector2, held: PackedStringArray) -> VarDictionary {
        let held = Vec::from_iter(held.as_slice().iter().map(GString::to_string));
        let has = |name: &str| held.iter().any(|it| it == name);
        let stick = Stick {
            way: [way.x.into(), way.y.into()],
            runs: has("run"),
            crouches: has("crouch"),
            jumps: has("jump"),
        };
        let footing = Footing {
            is_on_the_ground: has("ground"),
            is_on_the_ceiling: has("ceiling"),
            is_carrying: has("body"),
        };
        let grip = Grip {
            fires: has("fire"),
            aims: has("aim"),
            reloads: has("reload"),
            inspects: has("inspect"),
            slashes: has("knife"),
            throws_a_grenade: has("grenade"),
            throws_a_bolt: has("bolt"),
            ..Grip::default()
        };
        let (velocity, strokes) = self.game.step((stick, grip), footing, self.speeds, time);
        let stroke = |stroke| -> VarDictionary {
            let (kind, stray) = match stroke {
                Stroke::Shot(stray) => ("shot", stray),
                Stroke::Slash => ("slash", [0.0; 2]),
                Stroke::Grenade => ("grenade", [0.0; 2]),
                Stroke::Bolt => ("bolt", [0.0; 2]),
                Stroke::Reload => ("reload", [0.0; 2]),
                Stroke::Click => ("click", [0.0; 2]),
            };
            vdict! { "kind" => kind, "stray" => Vector2::from_array(stray.map(|it| it as real)) }
        };
        let strokes: Array<_> = strokes.into_iter().map(stroke).collect();
        vdict! { "velocity" => Vector3::from_array(velocity.map(|it| it as real)), "strokes" => &strokes }
    }

    /// What the display and the weapon's model show.
    #[func]
    fn get_state(&self) -> VarDictionary {
        let (game, kit) = (&self.game, self.game.profile.kit);
        vdict! {
            "health" => game.health, "full_health" => game.profile.upgrades.health(), "gold" => game.profile.gold,
            "loaded" => kit.loaded, "spare" => kit.spare, "has_grenade" => kit.has_grenade,
            "activity" => &name_of(game.arms.activity), "progress" => game.arms.progress(),
            "is_aiming" => game.arms.is_aiming, "spread" => game.arms.spread(),
            "is_running" => game.legs.gait == Gait::Run, "is_crouched" => game.legs.gait == Gait::Crouch,
        }
    }

    #[func]
    fn get_ranges() -> VarDictionary {
        vdict! {
            "knife_reach" => KNIFE_REACH, "knife_victims" => KNIFE_VICTIMS as i64, "fuse" => GRENADE_FUSE, "blast" => GRENADE_RADIUS,
            "sling" => COMPANION_RANGE,
        }
    }
}
