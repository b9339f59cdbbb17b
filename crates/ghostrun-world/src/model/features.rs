//! The optional rules that change what the player can do. Rules that only change what guards sense, or where they
//! walk, are not listed here.

use crate::format::LevelDef;

/// An optional rule that a level may use. A level that uses none is *basic*, and takes several fast paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// Some guard has a detection meter.
    Meters,
    /// The player can crouch.
    Crouching,
    /// The level has doors.
    Doors,
    /// The level has items.
    Items,
    /// The level has switches.
    Switches,
    /// The level has stairs, vents or drops.
    Passages,
    /// The level has exits besides the goal.
    Exits,
    /// The level has triggers.
    Triggers,
    /// The level has distractions.
    Distractions,
    /// The player has noisemakers.
    Noisemakers,
    /// The player has weapons.
    Weapons,
    /// Take-downs have a duration, an arc, a limit or a reach for each guard, or a hiding spot has a capacity.
    TakedownRules,
    /// Being noticed starts a fight.
    Combat,
}

impl Feature {
    /// What a message calls the feature.
    pub fn name(self) -> &'static str {
        match self {
            Self::Meters => "detection meters",
            Self::Crouching => "crouching",
            Self::Doors => "doors",
            Self::Items => "items",
            Self::Switches => "switches",
            Self::Passages => "passages",
            Self::Exits => "several exits",
            Self::Triggers => "triggers",
            Self::Distractions => "distractions",
            Self::Noisemakers => "noisemakers",
            Self::Weapons => "weapons",
            Self::TakedownRules => "limits on take-downs",
            Self::Combat => "combat",
        }
    }

    /// The features that a level uses.
    pub(super) fn all_in(def: &LevelDef) -> Vec<Self> {
        let (rules, player) = (&def.rules, &def.player);
        let limits_takedowns = rules.takedown_time > 0.0
            || rules.takedown_arc.is_some()
            || rules.max_takedowns.is_some()
            || def.guards.iter().any(|guard| guard.takedown_radius.is_some())
            || def.hiding_spots.iter().any(|spot| spot.capacity.is_some());
        let features = [
            (Feature::Meters, def.guards.iter().any(|guard| guard.meter.is_some() || rules.meter.is_some())),
            (Feature::Crouching, player.crouch_speed.is_some()),
            (Feature::Doors, !def.doors.is_empty()),
            (Feature::Items, !def.items.is_empty()),
            (Feature::Switches, !def.switches.is_empty()),
            (Feature::Passages, !def.passages.is_empty()),
            (Feature::Exits, !def.exits.is_empty()),
            (Feature::Triggers, !def.triggers.is_empty()),
            (Feature::Distractions, !def.distractions.is_empty()),
            (Feature::Noisemakers, !player.noisemakers.is_empty()),
            (Feature::Weapons, !player.weapons.is_empty()),
            (Feature::TakedownRules, limits_takedowns),
            (Feature::Combat, rules.combat.is_some()),
        ];
        features.into_iter().filter_map(|(feature, is_used)| is_used.then_some(feature)).collect()
    }
}
