//! A starter bot for Monza and Rolling Raceway. Its strategy is `choose`: edit that.

mod json;

use json::Json;
use std::error::Error;
use std::io::{self, Write};

/// Returns an index into `turn["legal"]`.
///
/// The position is `turn["state"]`; hello's `rules` and `board` describe the race.
/// Try next: bump a rival, finish in fewer steps, save tiles, play cards with a purpose.
/// Log with `eprintln!`, since stdout is for replies.
fn choose(turn: &Json, _hello: &Json, random: &mut Random) -> usize {
    let legal = turn["legal"].items();
    match turn["decision"].as_str() {
        Some("reroll") => 0, // The first choice keeps the tile.
        Some("move" | "turbo" | "bonus") => {
            let progress = |i: usize| legal[i]["progress"].as_i64();
            let most = progress(0); // Moves come with the most progress first.
            let best: Vec<_> = (0..legal.len()).filter(|&i| progress(i) == most).collect();
            best[random.below(best.len())]
        }
        _ => random.below(legal.len()), // Rolling Raceway's "play" and "give".
    }
}

/// SplitMix64, since the standard library has no random numbers.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((bits ^ (bits >> 31)) % limit as u64) as usize
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut hello = Json::Null;
    let mut random = Random(0);
    for line in io::stdin().lines() {
        let message = json::parse(&line?)?;
        let id = message["id"].as_i64();
        let mut fields = String::new();
        match message["type"].as_str() {
            Some("hello") => hello = message,
            // Reseed, so that a game can be played again exactly.
            Some("start") => random = Random(message["seed"].as_i64().ok_or("no seed")? as u64),
            Some("turn") => {
                let index = choose(&message, &hello, &mut random);
                // A reply may also carry "info", a text that replays show beside the move.
                fields = format!(r#","move":{index}"#);
            }
            _ => {}
        }
        if let Some(id) = id {
            println!(r#"{{"id":{id}{fields}}}"#);
            io::stdout().flush()?;
        }
    }
    Ok(())
}
