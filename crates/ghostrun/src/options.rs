//! Reading an operation's options from JSON or from a command line.
//!
//! Each operation has one options type, which is all that a front end needs. It implements serde's `Deserialize`
//! and, with the `clap` feature, `clap::Args`. The keys and the flags are those of the `ghostrun` command.
//!
//! | Operation | Options |
//! |---|---|
//! | Solving | [`Options`](crate::solver::Options) |
//! | Verifying | [`VerifyOptions`](crate::plan::VerifyOptions) |
//! | Analysing | [`AnalysisOptions`](crate::analysis::AnalysisOptions) |
//! | Checking | [`CheckOptions`](crate::check::CheckOptions) |
//! | Generating | [`Dungeon`](crate::generation::Dungeon) and [`Challenge`](crate::generation::Challenge) |
//!
//! ```
//! use ghostrun::solver::{Objective, Options};
//!
//! let options: Options = ghostrun::options::from_json(r#"{"objective": "fastest", "budget": 2.5}"#)?;
//! assert_eq!(options.objective, Objective::Fastest);
//! assert_eq!(options.budget.as_millis(), 2500);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use ghostrun_solve::option_values as values;
use serde::de::DeserializeOwned;

use crate::level::InputError;

/// Reads options, or any other type, by the rules of ghostrun's files: comments and trailing commas are allowed,
/// and a key whose value is null counts as absent.
///
/// # Errors
///
/// Fails if `text` is not JSON, a key is unknown, or a value has the wrong type or is out of range. The error
/// names the key, and suggests the one that was probably meant.
pub fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, InputError> {
    ghostrun_world::read_as(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        AnalysisOptions, Approach, Bodies, Challenge, Dungeon, Layout, LevelDef, Options, Sampling, Solver,
    };

    #[test]
    fn absent_and_null_keys_give_the_defaults() {
        assert_eq!(from_json(r#"{"budget": null, "solver": null}"#), Ok(Options::default()));
        assert_eq!(from_json("{}"), Ok(AnalysisOptions::default()));
        assert_eq!(from_json("{}"), Ok(Challenge::default()));
        assert_eq!(Dungeon::from_json(r#"{"layout": null}"#), Ok(Dungeon::default()));
    }

    #[test]
    fn keys_have_the_names_of_the_flags() {
        let options: Options = from_json(r#"{"solver": "rrt-bias", "bodies": "hiding_spots"}"#).unwrap();
        assert_eq!(options.solver, Solver::Sampling(Sampling::new(Approach::Bias)));
        assert_eq!(options.bodies, Some(Bodies::HidingSpots));

        let challenge: Challenge =
            from_json(r#"{"takedowns": 2, "routes": 3, "no_guards": true, "seed": 4}"#).unwrap();
        assert_eq!(challenge.required_takedowns, Some(2));
        assert_eq!(challenge.min_routes, 3);
        assert!(!challenge.adds_guards);
        assert_eq!(challenge.requested_seed(), 4);
    }

    #[test]
    fn a_number_out_of_range_is_refused_by_its_key() {
        let error = from_json::<Options>(r#"{"budget": -1}"#).unwrap_err();
        assert_eq!(error.element().as_deref(), Some("budget"));
        assert_eq!(error.problem(), "-1 is not from 0 to 1e15");
    }

    #[test]
    fn prefabs_choose_their_layout_unless_one_is_named() {
        let room = LevelDef::new([0.0, 0.0, 8.0, 8.0], [1.0, 1.0], [7.0, 7.0]).to_json();
        let layout =
            |more: &str| Dungeon::from_json(&format!(r#"{{"prefabs": [{room}]{more}}}"#)).unwrap().layout;
        assert_eq!(layout(""), Layout::Prefabs);
        assert_eq!(layout(r#", "layout": "bsp""#), Layout::Bsp);

        let error = Dungeon::from_json(&format!(r#"{{"prefabs": [{room}, {{}}]}}"#)).unwrap_err();
        assert_eq!(error.element().as_deref(), Some("prefabs[1]"));
    }
}
