package cli

import (
	"errors"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/pressure"
)

// overloadFlags say how a server meets more than it can serve.
type overloadFlags struct {
	OverloadStep   pressure.Choice `default:"auto" enum:"auto,normal,slow-refresh,older-counts,shed" placeholder:"STEP" help:"Force a step on this server alone, whatever the database says: one of ${enum}."`
	MaxWait        time.Duration   `default:"2s" placeholder:"TIME" help:"How long a player's request may queue before it gets 503; ${default} by default."`
	MaxConnections int             `default:"15000" placeholder:"N" help:"The most open connections at each address; ${default} by default."`
}

func (f *overloadFlags) bound(settings *node.Settings) error {
	if f.MaxWait <= 0 || f.MaxWait > 10*time.Second {
		return errors.New("--max-wait must be above 0 and at most 10s")
	}
	if f.MaxConnections < 10 {
		return errors.New("--max-connections must be at least 10")
	}
	settings.Limits.MaxWait, settings.Overload = f.MaxWait, node.OverloadSettings{Step: f.OverloadStep, MaxConnections: f.MaxConnections}
	return nil
}

type overloadCommand struct {
	Step string `arg:"" optional:"" help:"auto, normal, slow-refresh, older-counts or shed. Without it, each server's step is printed."`
}

func (*overloadCommand) Help() string {
	return "Each step includes those before it. slow-refresh asks apps to load the map less often, older-counts reads the counters " +
		"every 5 s, and a forced shed refuses all draws and wallets.\n\n" + examples("overload", "overload older-counts", "overload auto")
}

func (c *overloadCommand) Run(e *env) error {
	if c.Step != "" {
		return ask(e, owner(), (*admin.Desk).SetOverload, admin.OverloadStep{Step: c.Step}, describeOverload)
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
		t.line("%s forced %s on all servers at %s. `redrain overload auto` ends that.", o.By, o.Step, o.Since.Format(time.RFC3339))
	}
}
