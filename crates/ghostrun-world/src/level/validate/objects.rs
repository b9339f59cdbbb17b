//! Validates doors, items, lures and the like, and the ids by which they refer to each other.

use std::collections::BTreeMap;

use super::guards::step;
use super::values::{Checked, Names, each, finite, not_negative, points, positive, require, shape, within};
use crate::format::{Floor, LevelDef, Noise, PatrolStep, Point, Shape, Switch};
use crate::geometry::Rect;
use crate::input::InputError;
use crate::text::quoted;

/// What validating a level's objects needs to know.
pub struct Objects<'a> {
    pub def: &'a LevelDef,
    pub guards: &'a Names<'a>,
    pub max_coordinate: f64,
}

impl Objects<'_> {
    pub fn check(&self) -> Checked {
        self.areas()?;
        self.usable_objects()?;
        self.lures()
    }

    fn areas(&self) -> Checked {
        let def = self.def;
        each("exits", &def.exits, |exit| self.site(exit.at, exit.radius))?;
        each("dark", &def.dark, |dark| {
            self.area(&dark.area)?;
            require(
                (0.0..=1.0).contains(&dark.sight),
                "sight",
                "sight is not from 0 to 1",
                "write the share of its range that a cone keeps, such as 0.3",
            )
        })?;
        each("noisy_floors", &def.noisy_floors, |floor| {
            self.area(&floor.area).and(not_negative("earshot", floor.earshot))
        })?;
        Names::new("floor").each("floors", &def.floors, |it| &it.id, |floor| self.floor(floor))
    }

    fn floor(&self, floor: &Floor) -> Checked {
        finite("bounds", &floor.bounds)?;
        let ([x0, y0, x1, y1], level) = (floor.bounds, Rect::from_corners(self.def.bounds));
        require(
            x0 < x1 && y0 < y1,
            "bounds",
            "the bounds have no area",
            "write them as [xmin, ymin, xmax, ymax]",
        )?;
        let own = Rect::from_corners(floor.bounds);
        let help = "lay the floors side by side, and make the level's bounds hold them all";
        require(
            level.contains(own.min) && level.contains(own.max),
            "bounds",
            "the floor reaches outside the level's bounds",
            help,
        )?;
        let overlaps = |other: &&Floor| {
            let other = Rect::from_corners(other.bounds);
            own.min.cmplt(other.max).all() && other.min.cmplt(own.max).all()
        };
        let earlier = self.def.floors.iter().take_while(|other| !std::ptr::eq(*other, floor)).find(overlaps);
        earlier.map_or(Ok(()), |other| {
            require(false, "bounds", &format!("it overlaps floor {}", quoted(&other.id)), help)
        })
    }

    fn usable_objects(&self) -> Checked {
        let (def, mut objects) = (self.def, Names::new("door, item, switch, passage or health pack"));
        let items = Names::of("item", def.items.iter().map(|it| &it.id));
        objects.each(
            "doors",
            &def.doors,
            |it| &it.id,
            |door| {
                self.area(&door.area).and(not_negative("radius", door.radius))?;
                within("key", door.key.as_deref(), |key| items.has(key))
            },
        )?;
        objects.each(
            "items",
            &def.items,
            |it| &it.id,
            |item| {
                if item.at.is_some() == item.carried_by.is_some() {
                    return Err(InputError::new(
                        "an item needs exactly one of \"at\" and \"carried_by\"",
                        "say where it lies, or which guard has it",
                    ));
                }
                self.site(item.at.unwrap_or(def.player.start), item.radius)?;
                within("carried_by", item.carried_by.as_deref(), |id| self.guards.has(id))
            },
        )?;
        if !def.switches.is_empty() {
            let doors = Names::of("door", def.doors.iter().map(|it| &it.id));
            let sensors = Names::of(
                "guard or laser",
                def.guards.iter().map(|it| &it.id).chain(def.lasers.iter().map(|it| &it.id)),
            );
            objects.each(
                "switches",
                &def.switches,
                |it| &it.id,
                |switch| self.switch(switch, &doors, &sensors),
            )?;
        }
        objects.each(
            "passages",
            &def.passages,
            |it| &it.id,
            |passage| {
                points("from", &[passage.from], self.max_coordinate).and(points(
                    "to",
                    &[passage.to],
                    self.max_coordinate,
                ))?;
                not_negative("radius", passage.radius).and(not_negative("time", passage.time))
            },
        )?;
        objects.each(
            "health_packs",
            &def.health_packs,
            |it| &it.id,
            |pack| self.site(pack.at, pack.radius).and(positive("health", pack.health)),
        )
    }

    fn switch(&self, switch: &Switch, doors: &Names<'_>, sensors: &Names<'_>) -> Checked {
        self.site(switch.at, switch.radius)?;
        each("opens", &switch.opens, |id| doors.has(id))?;
        each("turns_off", &switch.turns_off, |id| {
            match self.def.guards.iter().find(|guard| guard.id == *id) {
                Some(guard) if !guard.invulnerable => Err(InputError::new(
                    format!("guard {} is no camera, so he cannot be switched off", quoted(id)),
                    "make him \"invulnerable\", or leave him out",
                )),
                _ => sensors.has(id),
            }
        })
    }

    fn lures(&self) -> Checked {
        let def = self.def;
        Names::new("distraction").each(
            "distractions",
            &def.distractions,
            |it| &it.id,
            |lure| {
                self.site(lure.at, lure.radius)?;
                points("noise_at", lure.noise_at.as_slice(), self.max_coordinate)?;
                require(
                    lure.noise.is_some() || lure.noise_at.is_none(),
                    "noise_at",
                    "there is no noise to put there",
                    "add \"noise\", or leave this out",
                )?;
                within("noise", lure.noise.as_ref(), noise)?;
                within("responses", Some(&lure.responses), |it| self.scripts(it))
            },
        )?;
        Names::new("trigger").each(
            "triggers",
            &def.triggers,
            |it| &it.id,
            |trigger| {
                self.area(&trigger.area)?;
                within("patrols", Some(&trigger.patrols), |it| self.scripts(it))
            },
        )
    }

    /// Validates scripted responses: the steps for each guard's id.
    fn scripts(&self, scripts: &BTreeMap<String, Vec<PatrolStep>>) -> Checked {
        scripts.iter().try_for_each(|(guard, steps)| {
            within(guard, Some(guard), |id| self.guards.has(id))?;
            each(guard, steps, |item| step(item, self.max_coordinate))
        })
    }

    fn site(&self, at: Point, radius: f64) -> Checked {
        points("at", &[at], self.max_coordinate).and(not_negative("radius", radius))
    }

    fn area(&self, area: &Shape) -> Checked {
        within("area", Some(area), |area| shape(area, self.max_coordinate))
    }
}

pub fn noise(noise: &Noise) -> Checked {
    not_negative("earshot", noise.earshot)?;
    not_negative("look_time", noise.look_time).and(not_negative("delay", noise.delay))
}
