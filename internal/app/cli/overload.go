package cli

import (
	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/pressure"
)

type overloadCommand struct {
	Step string `arg:"" optional:"" help:"auto, normal, slow-refresh, older-counts or shed. Without it, each server's step is printed."`
}

func (*overloadCommand) Help() string {
	return "Each step includes those before it. slow-refresh asks apps to load the map less often, older-counts reads the counters " +
		"every 5 s, and a forced shed refuses all draws and wallets.\n\n" + examples("overload", "overload older-counts", "overload auto")
}

func (c *overloadCommand) Run(e *env) error {
	if c.Step != "" {
		return ask(e, (*admin.Desk).SetOverload, admin.OverloadStep{Step: c.Step}, describeOverload)
	}
	return show(e, (*admin.Desk).Status, func(t *text, status admin.Status) {
		describeOverload(t, status.Overload)
		for _, n := range status.Nodes {
			if !n.Silent {
				t.line("  %s\t%s\tby %s", n.Name, n.OverloadStep, n.OverloadBy)
			}
		}
	})
}

func describeOverload(t *text, o admin.Overload) {
	if o.Step == string(pressure.Auto) {
		t.line("Each server follows its load.")
	} else {
		t.line("%s forced %s on all servers at %s. `redrain overload auto` ends that.", o.By, o.Step, moment(o.Since))
	}
}
