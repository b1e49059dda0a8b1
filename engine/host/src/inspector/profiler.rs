//! The domain `Profiler`: CPU profiles.

use super::client::Client;
use super::protocol::{Call, Domain, Json, Reply, done, json};
use super::session::Session;
use crate::debugging::profile::{IDLE, Profile};
use crate::shared::Shared;
use cairn::{Context, Error, debug};
use std::sync::Arc;
use std::time::Duration;

pub const DOMAIN: Domain = Domain {
    name: "Profiler",
    commands: &[
        ("disable", disable),
        ("enable", |_| done()),
        ("setSamplingInterval", set_sampling_interval),
        ("start", start),
        ("stop", stop),
    ],
    events: &[],
};

const DEFAULT_INTERVAL: Duration = Duration::from_millis(1);
/// More often than this, sampling would take more time than the program.
const MIN_INTERVAL: Duration = Duration::from_micros(50);
/// Samples are taken only while a script runs, and a host does not say when it waits. So if one is late by more than this,
/// the engine is taken to have been idle.
const MAX_LATENESS: Duration = Duration::from_millis(1);

/// The engine has one sampler, so one client records at a time.
pub struct Recording {
    client: Arc<Client>,
    profile: Arc<Shared<Profile>>,
}

fn set_sampling_interval(call: &mut Call) -> Reply {
    let interval = Duration::from_micros(call.get::<u32>("interval")?.into());
    call.client.settings.lock().sampling_interval = Some(interval.max(MIN_INTERVAL));
    done()
}

fn start(call: &mut Call) -> Reply {
    let interval = call.client.settings.lock().sampling_interval.unwrap_or(DEFAULT_INTERVAL);
    let (client, profile) = (call.client.clone(), Arc::new(Shared::new(Profile::start())));
    match &mut call.session.state.lock().recording {
        Some(recording) if Arc::ptr_eq(&recording.client, &client) => return done(),
        Some(_) => return Err("Another client is recording a profile".into()),
        none => *none = Some(Recording { client, profile: profile.clone() }),
    }
    debug::start_sampling(call.cx, interval, move |calls| {
        let mut profile = profile.lock();
        let lateness = profile.unbooked_time().saturating_sub(interval);
        if lateness > MAX_LATENESS {
            profile.add_aside(IDLE, lateness);
        }
        profile.add_sample(&calls);
    });
    done()
}

/// Ends the client's recording, if it has one.
pub fn take_recording(
    cx: &mut Context,
    session: &Session,
    client: &Arc<Client>,
) -> Option<Recording> {
    let recording = session.state.lock().recording.take_if(|it| Arc::ptr_eq(&it.client, client));
    recording.inspect(|_| debug::stop_sampling(cx))
}

fn disable(call: &mut Call) -> Reply {
    take_recording(call.cx, call.session, call.client);
    done()
}

fn stop(call: &mut Call) -> Reply {
    let recording = take_recording(call.cx, call.session, call.client);
    let recording = recording.ok_or("No recording profiles found")?;
    let (mut profile, mut text) = (recording.profile.lock(), Vec::new());
    let rest = profile.unbooked_time();
    profile.add_aside(IDLE, rest);
    profile.write_json(&mut text, |place| call.session.names_of(place)).map_err(Error::from)?;
    let mut reply = json!({});
    reply["profile"] = serde_json::from_slice::<Json>(&text).map_err(Error::host)?;
    Ok(reply)
}
