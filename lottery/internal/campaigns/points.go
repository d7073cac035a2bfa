package campaigns

import (
	"context"
	"crypto/rand"
	"errors"
	mathrand "math/rand/v2"
	"slices"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/ids"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// This file is about single points: their pauses and their codes. The ledger
// does not know the sets, so the caller checks that a POI exists.

// SetPointPaused stops a task at one POI, or lets it go on there. As with Pause,
// no later draw gets through on any node, and no edit lifts the pause.
func (s *Service) SetPointPaused(ctx context.Context, point tables.PointKey, paused bool) (changed bool, err error) {
	task, err := s.currentTask(ctx, point.Campaign, point.Task)
	// A pause outlasts its task, and can still be lifted.
	missing, _ := errors.AsType[*rules.Refusal](err)
	if err != nil && (paused || missing == nil) {
		return false, err
	}
	if paused && !task.Claim.HasPoints() {
		return false, rules.RefuseWith(rules.Invalid, message.New("ledger:no_points", "task %q has no places; pause the whole task", task.ID))
	}
	err = s.changePoint(ctx, point, func(setting *tables.PointSetting) {
		if changed = paused != (setting.PausedAt != 0); !paused {
			setting.PausedAt = 0
		} else if changed {
			setting.PausedAt = rules.MillisOf(s.now())
		}
	})
	if err == nil && !changed && missing != nil {
		return false, missing
	}
	return changed, err
}

// PausedPoints lists a campaign's points that have a pause of their own, in order.
func (s *Service) PausedPoints(ctx context.Context, campaign string) ([]tables.PointKey, error) {
	return tables.Select[tables.PointKey](ctx, s.db, "SELECT campaign, task, poi FROM point_settings WHERE campaign = ? AND paused_at > 0 ORDER BY task, poi", campaign)
}

// PointCodes returns what gives the present code of each of a task's POIs.
func (s *Service) PointCodes(ctx context.Context, campaign, task string) (code func(poi string) string, err error) {
	if err := s.checkTakesCodes(ctx, campaign, task); err != nil {
		return nil, err
	}
	err = s.db.Read(ctx, func(tx *sqldb.Tx) error {
		points, err := tables.ReadPoints(ctx, tx, campaign)
		code = func(poi string) string { return points.Code(tables.PointKey{Campaign: campaign, Task: task, POI: poi}) }
		return err
	})
	return code, err
}

// RenewPointCode gives a point another code. The old one is wrong for every later draw.
func (s *Service) RenewPointCode(ctx context.Context, point tables.PointKey) error {
	if err := s.checkTakesCodes(ctx, point.Campaign, point.Task); err != nil {
		return err
	}
	// A random step keeps a restored backup from giving a leaked code out again.
	return s.changePoint(ctx, point, func(setting *tables.PointSetting) { setting.Renewals += 1 + mathrand.Int64N(1<<32) })
}

func (s *Service) checkTakesCodes(ctx context.Context, campaign, id string) error {
	task, err := s.currentTask(ctx, campaign, id)
	if err == nil && !task.Claim.NeedsCode() {
		return rules.RefuseWith(rules.Invalid, message.New("ledger:no_codes", "task %q takes no codes; give it claim: scan, and apply the campaign first", task.ID))
	}
	return err
}

// changePoint needs no lock on the task, since settings outlast edits, as pauses do.
func (s *Service) changePoint(ctx context.Context, point tables.PointKey, change func(*tables.PointSetting)) error {
	if !ids.Valid(point.POI) {
		return rules.RefuseWith(rules.Invalid, message.New("ledger:bad_poi", "a POI's id is text of 1 to 128 bytes"))
	}
	return tables.WithConfigLock(ctx, s.db, func(tx *sqldb.Tx) error {
		setting, _, err := tables.First(tables.PointSettings.Find(ctx, tx, tables.PointSetting{PointKey: point}))
		if err != nil {
			return err
		}
		setting.PointKey = point
		if change(&setting); setting == (tables.PointSetting{PointKey: point}) {
			return tables.PointSettings.Delete(ctx, tx, setting)
		}
		return tables.PointSettings.Upsert(ctx, tx, setting)
	})
}

// keepCodeSecret makes the secret when a campaign first takes codes. It then stays, whatever is edited.
func keepCodeSecret(ctx context.Context, tx *sqldb.Tx, c *config.Campaign) error {
	if !slices.ContainsFunc(c.Tasks, func(task config.Task) bool { return task.Claim.NeedsCode() }) {
		return nil
	}
	secret := tables.CodeSecret{Campaign: c.ID, Secret: rand.Text()}
	if found, err := tables.CodeSecrets.Find(ctx, tx, secret); err != nil || len(found) > 0 {
		return err
	}
	return tables.CodeSecrets.Insert(ctx, tx, secret)
}
