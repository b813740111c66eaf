package main

import (
	"github.com/director/director/drivers/rig"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/acc"
	"github.com/director/director/drivers/sim/iracing"
	"github.com/director/director/drivers/sim/lmu"
)

// simulators are those that this program offers, in the order of the set-up page.
func simulators() []rig.Simulator {
	return []rig.Simulator{{
		Name: "iracing", Title: "iRacing", Open: openIRacing,
		Settings: []rig.Setting{
			{Key: "iracing-dump", Path: true, Help: "read this image `file` of iRacing's memory in place of the simulator"},
		},
	}, {
		Name: "acc", Title: "Assetto Corsa Competizione", Open: openACC,
		Hint: `Copy these from Documents\Assetto Corsa Competizione\Config\broadcasting.json.`,
		Settings: []rig.Setting{
			{
				Key: "acc", Label: "Address", Example: "127.0.0.1:9000",
				Help: "`address` of ACC's broadcasting port (default 127.0.0.1:9000; passwords in ACC_PASSWORD and ACC_COMMAND_PASSWORD)",
			},
			{Key: "accPassword", Label: "Connection password", Variable: "ACC_PASSWORD"},
			{Key: "accCommandPassword", Label: "Command password", Variable: "ACC_COMMAND_PASSWORD"},
		},
	}, {
		Name: "lmu", Title: "Le Mans Ultimate", Open: openLMU,
		Hint: "Leave the address empty when the game runs on this PC.",
		Settings: []rig.Setting{
			{Key: "lmu", Label: "Address", Example: "127.0.0.1:6397", Help: "`address` of Le Mans Ultimate (default 127.0.0.1:6397)"},
		},
	}}
}

func openIRacing(l rig.Launch) (sim.Source, error) {
	if dump := l.Settings["iracing-dump"]; dump != "" {
		if !l.WatchOnly {
			l.Logger.Info("An image holds one frame, so there is no more to direct. Use it with -check or -init.")
		}
		return iracing.OpenDump(dump, nil)
	}
	opts := &iracing.Options{WatchOnly: l.WatchOnly, ShowInterface: l.SelfTest}
	if !l.WatchOnly && !l.SelfTest {
		opts.Logger = l.Logger
	}
	return iracing.New(opts)
}

func openACC(l rig.Launch) (sim.Source, error) {
	return acc.New(l.Settings["acc"], &acc.Options{ConnectionPassword: l.Settings["accPassword"], CommandPassword: l.Settings["accCommandPassword"]})
}

func openLMU(l rig.Launch) (sim.Source, error) {
	return lmu.New(l.Settings["lmu"], &lmu.Options{WatchOnly: l.WatchOnly})
}
