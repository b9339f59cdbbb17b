//! Talk, trade and the menus.

use godot::prelude::*;
use serde_json::{Value, json};
use underwick_rules::{ACHIEVEMENTS, Count, Setting, Ware};

use crate::{Rules, named};

#[godot_api(secondary)]
impl Rules {
    #[func]
    fn talk(&mut self, person: String) -> String {
        json!(named(&person).map(|it| self.game.talk(it))).to_string()
    }

    #[func]
    fn accept(&mut self, person: String) {
        named(&person).into_iter().for_each(|it| self.game.accept(it));
    }

    #[func]
    fn get_wares(&self) -> String {
        let profile = &self.game.profile;
        let ware = |it: Ware| {
            let refusal = it.check(profile).err().map(|it| it.to_string());
            json!({"ware": it, "label": it.label(profile.upgrades), "price": it.price(), "refusal": refusal})
        };
        json!(Ware::ALL.map(ware)).to_string()
    }

    #[func]
    fn buy(&mut self, ware: String) -> bool {
        named(&ware).is_some_and(|it| self.game.buy(it).is_ok())
    }

    #[func]
    fn get_log(&self) -> String {
        let profile = &self.game.profile;
        let achievements = ACHIEVEMENTS.map(|it| json!({"title": it.title, "status": it.feat, "is_done": profile.achievements.contains(it.id)}));
        json!({"quests": profile.quest_log(), "achievements": achievements}).to_string()
    }

    #[func]
    fn hit_a_target(&mut self) {
        self.game.count(Count::TargetsHit);
    }

    #[func]
    fn get_settings(&self) -> String {
        let setting = |it: Setting| json!({"setting": it, "range": it.range(), "value": self.game.profile.settings.get(it)});
        Value::from_iter(Setting::ALL.map(setting)).to_string()
    }

    #[func]
    fn get_setting(&self, setting: String) -> f64 {
        named(&setting).map_or(0.0, |it| self.game.profile.settings.get(it))
    }

    #[func]
    fn set_setting(&mut self, setting: String, value: f64) {
        named(&setting).into_iter().for_each(|it| self.game.profile.settings.set(it, value));
    }
}
