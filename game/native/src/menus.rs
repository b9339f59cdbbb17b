//! The methods of `Rules` for dialogue, quests, the shop and the settings.

use godot::prelude::*;
use serde_json::{Value, json};
use underwick_rules::{ACHIEVEMENTS, Setting, Stat, Ware};

use crate::{Rules, from_name};

#[godot_api(secondary)]
impl Rules {
    /// What this person says now, as a `Dialogue` in JSON. It also pays for a finished quest.
    #[func]
    fn talk(&mut self, person: String) -> String {
        json!(from_name(&person).map(|person| self.game.talk(person))).to_string()
    }

    /// Accepts the quest that this person offers.
    #[func]
    fn accept(&mut self, person: String) {
        if let Some(person) = from_name(&person) {
            self.game.accept(person);
        }
    }

    /// The shop's items, as JSON. An item's `refusal` is null if the player can buy it.
    #[func]
    fn get_wares(&self) -> String {
        let profile = &self.game.profile;
        let describe = |ware: Ware| {
            let refusal = ware.check(profile).err().map(|refusal| refusal.to_string());
            json!({"ware": ware, "label": ware.label(profile.upgrades), "price": ware.price(), "refusal": refusal})
        };
        json!(Ware::ALL.map(describe)).to_string()
    }

    /// Returns whether the purchase was made.
    #[func]
    fn buy(&mut self, ware: String) -> bool {
        from_name(&ware).is_some_and(|ware| self.game.buy(ware).is_ok())
    }

    /// The `quests` and the `achievements`, as JSON. Each has a `title`, a `status` and `is_done`.
    #[func]
    fn get_log(&self) -> String {
        let profile = &self.game.profile;
        let achievements = ACHIEVEMENTS.map(|achievement| json!({"title": achievement.title, "status": achievement.description, "is_done": profile.achievements.contains(achievement.id)}));
        json!({"quests": profile.quest_log(), "achievements": achievements}).to_string()
    }

    /// Records a hit on the practice range.
    #[func]
    fn hit_a_target(&mut self) {
        self.game.record(Stat::TargetsHit);
    }

    /// Each `setting` with its `range` and its `value`, as JSON.
    #[func]
    fn get_settings(&self) -> String {
        let describe = |setting: Setting| json!({"setting": setting, "range": setting.range(), "value": self.game.profile.settings.get(setting)});
        Value::from_iter(Setting::ALL.map(describe)).to_string()
    }

    #[func]
    fn get_setting(&self, setting: String) -> f64 {
        from_name(&setting).map_or(0.0, |setting| self.game.profile.settings.get(setting))
    }

    #[func]
    fn set_setting(&mut self, setting: String, value: f64) {
        if let Some(setting) = from_name(&setting) {
            self.game.profile.settings.set(setting, value);
        }
    }
}
