// Package iracing reads timing from iRacing's shared memory and directs its
// cameras and replays through window messages.
//
// [New] needs Windows and the simulator on the same PC. [OpenDump] reads an
// image of that memory on any system.
//
// iRacing acknowledges no command, so a [Sim] compares telemetry with what was
// last asked for and resends. It goes to the live edge on connecting, at each
// session change and on closing, and keeps iRacing's interface hidden.
//
// The package has been tested against real memory images and against a
// stand-in under Wine, never against the simulator itself.
package iracing
