package cli

import (
	"errors"
	"time"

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
