// Package rig runs a whole race night on the simulator's PC: the director, OBS,
// speech, the desk and the overlay, the set-up page, the recording, the cut list,
// the report and the highlights.
//
// Give [NewSettings] each [Simulator] that the program offers, fill the
// [Settings] from code, flags or a config file, and pass them to [New]. The [Rig]
// can then run, check itself, test its devices or prepare a rehearsal.
// docs/race-night.md is the manual of the settings and the pages.
package rig
