package tables

import (
	"context"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/ids"
	"github.com/redrain/redrain/lottery/internal/rules"
)

// PointKey names one of a task's points.
type PointKey struct {
	Campaign string `db:"campaign,key"`
	Task     string `db:"task,key"`
	POI      string `db:"poi,key"`
}

// PointSetting is what operators have done to one point. It changes only under the config lock.
type PointSetting struct {
	PointKey
	PausedAt rules.Millis `db:"paused_at"`
	// Renewals goes into its code, and grows by a random step whenever that is replaced.
	Renewals int64 `db:"renewals"`
}

// CodeSecret is what the codes of a campaign's points are derived from. It is
// apart from the app secret, so that printed posters outlast a change of that.
type CodeSecret struct {
	Campaign string `db:"campaign,key"`
	Secret   string `db:"secret"`
}

// Points is all that the ledger holds about one campaign's single points.
type Points struct {
	secret   string
	settings map[PointKey]PointSetting
}

// ReadPoints reads a campaign's point settings and code secret.
func ReadPoints(ctx context.Context, tx *sqldb.Tx, campaign string) (*Points, error) {
	secret, _, err := First(CodeSecrets.Find(ctx, tx, CodeSecret{Campaign: campaign}))
	if err != nil {
		return nil, err
	}
	p := &Points{secret.Secret, map[PointKey]PointSetting{}}
	return p, Each(ctx, tx, func(row PointSetting) { p.settings[row.PointKey] = row }, PointSettings.Select()+" WHERE campaign = ?", campaign)
}

// Reading adds those reads to a script, which fills p.
func (p *Points) Reading(script *sqldb.Script, campaign string) {
	p.settings = map[PointKey]PointSetting{}
	CodeSecrets.Finding(script, func(row CodeSecret) { p.secret = row.Secret }, CodeSecret{Campaign: campaign})
	PointSettings.Selecting(script, func(row PointSetting) { p.settings[row.PointKey] = row }, PointSettings.Select()+" WHERE campaign = ?", campaign)
}

// Paused reports whether a point has a pause of its own.
func (p *Points) Paused(point PointKey) bool { return p.settings[point].PausedAt != 0 }

// Code returns a point's code. It is "" if the campaign has no secret, and then no code is right.
func (p *Points) Code(point PointKey) string {
	if p.secret == "" {
		return ""
	}
	return ids.PointCode(p.secret, point.Task, point.POI, p.settings[point].Renewals)
}
