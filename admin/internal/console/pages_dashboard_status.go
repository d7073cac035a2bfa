package console

import (
	"time"

	"github.com/redrain/redrain/admin/internal/desk"
	"github.com/redrain/redrain/internal/web"
)

type statusPage struct {
	desk.Status
	language *web.Language
}

func showStatus(v *visit) error {
	status, err := v.desk.Status(v.ctx, v.actor)
	if err != nil {
		return err
	}
	return v.render("status", statusPage{status, v.Language})
}

// Age says roughly how long ago something was.
func (p statusPage) Age(t time.Time) string {
	switch age := max(0, p.AsOf.Sub(t)); {
	case age < 2*time.Minute:
		return p.language.T("%d s ago", int(age.Seconds()))
	case age < 2*time.Hour:
		return p.language.T("%d min ago", int(age.Minutes()))
	case age < 48*time.Hour:
		return p.language.T("%d h ago", int(age.Hours()))
	default:
		return p.language.T("%d days ago", int(age.Hours()/24))
	}
}

// Size writes a number of bytes.
func (p statusPage) Size(bytes int64) string {
	size, units := float64(bytes)/1000, []string{"kB", "MB", "GB"}
	for size >= 1000 && len(units) > 1 {
		size, units = size/1000, units[1:]
	}
	return p.language.T("%.1f %s", size, units[0])
}

// Trouble names the worst thing about a node, or is empty.
func (p statusPage) Trouble(node desk.NodeStatus) string {
	if node.Silent {
		return p.language.T("Not reporting")
	}
	for _, part := range node.Parts {
		if part.Error != "" {
			return p.language.T("Build failing")
		}
	}
	switch {
	case node.Generation == 0:
		return p.language.T("Starting up")
	case node.CollectorStale:
		return p.language.T("Counts are stale")
	case node.OverloadStep != "normal":
		return p.Step(node.OverloadStep)
	}
	return ""
}

func replayEndpoint(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	result, err := v.desk.ReplayWebhooks(v.ctx, v.actor, desk.Replay{Endpoint: f.Get("endpoint")})
	if err != nil {
		return err
	}
	return v.redirect("/status", v.T("Events queued to be sent again: %d.", result.Replayed))
}

func enableEndpoint(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	if _, err := v.desk.EnableEndpoint(v.ctx, v.actor, desk.EndpointRef{Endpoint: f.Get("endpoint")}); err != nil {
		return err
	}
	return v.redirect("/status", v.T("The endpoint %s is on again.", f.Get("endpoint")))
}
